"""The engine. Every gate hands it changes, whole files, a command or commit messages, and gets a verdict."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, Self, TypeVar

from tacitlint.core import commit_message, files
from tacitlint.core.change import Change, FileChange
from tacitlint.core.commit_message import Message
from tacitlint.core.errors import UserError
from tacitlint.core.finding import Finding, Verdict
from tacitlint.core.progress import Progress, no_progress
from tacitlint.core.stand_ins import is_stand_in
from tacitlint.lint import kinds, new_findings, waivers, workers
from tacitlint.lint.check import COMMAND, FILE_CHANGE, MESSAGE, STATE, WHOLE_CHANGE, Check, CheckSet
from tacitlint.lint.result_cache import ResultCache
from tacitlint.lint.run_checks import Checker, Result
from tacitlint.lint.source import Source

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

_MIN_FILES_FOR_INDEX = 100  # with fewer, a `LiteralIndex` costs more than it saves


class FileText(NamedTuple):
    """A file's text, and the checks to run on it."""

    path: str
    text: str
    checks: list[Check]
    text_before: str = ""  # for the text after a change; it tells which findings need no corrected line


class _Version(NamedTuple):
    """A file before or after a change."""

    file: FileChange
    is_after: bool
    content: FileText

    def with_only(self, check_ids: Collection[str]) -> Self:
        checks = [check for check in self.content.checks if check.id in check_ids]
        return self._replace(content=self.content._replace(checks=checks))


class Engine:
    """Runs checks. Files and commands are parsed by `runner`, so that a parser's crash costs only one job."""

    def __init__(self, runner: workers.Runner = workers.run, progress: Progress = no_progress) -> None:
        self.runner = runner
        self.progress = progress

    def judge(self, checks: CheckSet, changes: Iterable[Change], skipped: Collection[str] = ()) -> Verdict:
        """Return the findings that a change introduces. Those of the `skipped` checks count as waived.

        `changes` usually holds one change. Several lead to the same files from different starts, such as the
        parents of a merge, or the texts before one edit and before a whole session. A finding is then new only
        if it is new in every one of them, so the later ones are asked for only while some finding is left.
        """
        remaining_changes = iter(changes)
        first = next(remaining_changes)
        # A commit, a push or an agent's turn is whole. A single edit is not, since more edits may follow, so
        # the checks on a whole change must wait.
        runnable = checks.about_files() if first.is_whole else checks.judging(STATE, FILE_CHANGE)
        result = self._judge_change(runnable, first, skipped)
        while result.findings and (change := next(remaining_changes, None)):
            ids_with_findings = sorted({finding.check for finding in result.findings})
            checks_left = runnable.named(ids_with_findings)
            # `_may_clear_findings` knows only the checks that run on a single edit.
            if first.is_whole or _may_clear_findings(checks_left, change):
                result = _in_common(result, self._judge_change(checks_left, change, skipped))
        covered = [file for file in first.files if runnable.covering(file.path)]
        return _verdict(result, runnable, skipped, covered_files=len(covered))

    def scan(
        self,
        checks: CheckSet,
        root: str,
        paths: Sequence[str],
        skipped: Collection[str] = (),
        cache_name: str = "",
    ) -> Verdict:
        """Return every finding in whole files. Those of the `skipped` checks count as waived.

        With a `cache_name`, the results are stored under it, and unchanged files are not read again.
        """
        runnable = checks.judging(STATE)  # the others need a change or a command
        cache = ResultCache(root, runnable, cache_name) if cache_name else None
        results, uncached = [], []
        for path in filter(runnable.covering, paths):
            if cache and (cached := cache.get(path)):
                results.append(cached)
            else:
                uncached.append(path)
        for path, result in self._read_and_check(runnable, root, uncached):
            results.append(result)
            if cache:
                cache.put(path, result)
        if cache:
            cache.save()
        verdict = _verdict(Result.total(results), runnable, skipped, covered_files=len(results))
        return verdict._replace(checks_not_run=len(checks.checks) - len(runnable.checks))

    def scan_text(self, checks: CheckSet, path: str, text: str, skipped: Collection[str] = ()) -> Verdict:
        """Return what `scan` would for one file, if reading it gave `text`."""
        runnable = checks.judging(STATE)
        covering = runnable.covering(path)
        result = self.check_text(covering, path, text)
        verdict = _verdict(result, runnable, skipped, covered_files=1 if covering else 0)
        return verdict._replace(checks_not_run=len(checks.checks) - len(runnable.checks))

    def check_text(self, checks: Sequence[Check], path: str, text: str) -> Result:
        """Run checks on one file's text. The result has the waived findings too, and a crash fails every check."""
        if not checks:  # saves starting a worker
            return Result(findings=[], problems=[])
        # Unlike a lambda, this can be sent to a `ResidentWorker`.
        work = partial(Checker().check_file, path, checks=checks)
        return Result.from_outcome(self._outcome_of(work, text), path, checks)

    def check_texts(self, texts: Sequence[FileText]) -> Iterator[tuple[int, Result]]:
        """Yield the index of each text with all that its checks find in it, in any order."""
        checker = _checker_for((check for file in texts for check in file.checks), len(texts))
        outcomes = self.runner(
            lambda file: checker.check_file(file.path, file.text, file.checks, file.text_before), texts
        )
        for index, outcome in outcomes:
            yield index, Result.from_outcome(outcome, texts[index].path, texts[index].checks)

    def judge_command(self, checks: CheckSet, line: str, is_powershell: bool = False) -> Verdict:
        """Return the findings in a shell line."""
        runnable = checks.judging(COMMAND)
        outcome = self._outcome_of(
            lambda line: Checker().check_command(line, runnable.checks, is_powershell), line
        )
        result = Result.from_outcome(outcome, "the command", runnable.checks)
        return _verdict(result, runnable, skipped=(), covered_files=0)

    def judge_messages(
        self, checks: CheckSet, messages: Sequence[Message], skipped: Collection[str] = ()
    ) -> Verdict:
        """Return the findings in commit messages. Empty ones, and those that git generates, are not judged."""
        runnable = checks.judging(MESSAGE)
        if not runnable.checks:
            return Verdict(problems=checks.problems)
        written = [
            message for message in messages if message.text and not commit_message.is_generated(message.text)
        ]
        checker = Checker()
        outcomes = dict(self.runner(lambda message: checker.check_message(message, runnable.checks), written))
        results = [
            Result.from_outcome(outcomes[index], "a commit's message", runnable.checks)
            for index in sorted(outcomes)
        ]
        verdict = _verdict(Result.total(results), runnable, skipped, covered_files=0)
        return verdict._replace(message_count=len(written))

    def find_waivers(self, path: str, text: str) -> list[waivers.Waiver]:
        """Return the waiver comments in a file's text."""
        if waivers.MARK not in text:  # saves starting a worker
            return []
        return self.run_in_worker(lambda text: waivers.find(Source(path, text)), text, subject=path)

    def run_in_worker(self, work: Callable[[Job], Outcome], job: Job, subject: str) -> Outcome:
        """Return `work(job)`, computed by the runner. If the job crashes, raise a UserError that names `subject`."""
        outcome = self._outcome_of(work, job)
        if isinstance(outcome, workers.Crash):
            raise UserError(f"{subject} was not checked: {outcome}.")
        return outcome

    def _outcome_of(self, work: Callable[[Job], Outcome], job: Job) -> Outcome | workers.Crash:
        """Have the runner do a single job."""
        [(_index, outcome)] = self.runner(work, [job])
        return outcome

    def _read_and_check(self, checks: CheckSet, root: str, paths: list[str]) -> Iterator[tuple[str, Result]]:
        """Yield each path with its result, in any order. A path that is neither a file nor a link is skipped."""
        checker = _checker_for(checks.checks, len(paths))

        def work(path: str) -> Result | None:
            # For a binary, oversized or unreadable file this is a marker, which `check_file` recognises.
            text = files.read_source_or_stand_in(f"{root}/{path}")
            return None if text is None else checker.check_file(path, text, checks.covering(path))

        # The largest go first, so that no worker is left with a large file when the others have finished.
        paths = sorted(paths, key=lambda path: files.size(f"{root}/{path}"), reverse=True)
        outcomes = self.runner(work, paths)
        for index, outcome in self.progress(outcomes, len(paths), "Checking"):
            if outcome is not None:
                path = paths[index]
                yield path, Result.from_outcome(outcome, path, checks.covering(path))

    def _judge_change(self, checks: CheckSet, change: Change, skipped: Collection[str]) -> Result:
        """Return what is newly wrong in the changed files, and what is wrong with the change itself."""
        in_files = self._new_in_files(checks.judging(STATE), change, skipped)
        about_change = self._about_change(checks.judging(FILE_CHANGE, WHOLE_CHANGE), change)
        return Result.total([in_files, about_change])

    def _new_in_files(self, checks: CheckSet, change: Change, skipped: Collection[str]) -> Result:
        """Run checks on each file before and after the change, and return the findings that are new.

        If a check could not run on the text before, its findings may be old. They become a problem instead,
        unless they are waived or their check is `skipped`.
        """
        versions = [version for file in change.files for version in _versions(file, checks)]
        findings_by_file = {file: new_findings.Sides(before=[], after=[]) for file in change.files}
        results_after = []
        failed_before: set[tuple[str, str]] = set()  # a check's id, and a file's present path
        for version, result in self._check_after_then_before(versions):
            if version.is_after:
                findings_by_file[version.file].after.extend(result.findings)
                results_after.append(result)
            else:
                findings_by_file[version.file].before.extend(result.findings)
                failed_before.update((check_id, version.file.path) for check_id in result.failed_checks)

        new = []
        for finding in new_findings.new_findings(findings_by_file):
            is_excused = finding.is_waived or finding.check in skipped
            if (finding.check, finding.path) in failed_before and not is_excused:
                results_after.append(
                    Result([], [unknown_age_problem(finding)], failed_checks=[finding.check])
                )
            else:
                new.append(finding)
        return Result.total(results_after)._replace(findings=new)

    def _check_versions(self, versions: list[_Version]) -> Iterator[tuple[_Version, Result]]:
        """Yield each version with its result, in any order."""
        results = self.check_texts([version.content for version in versions])
        for index, result in self.progress(results, len(versions), "Checking"):
            yield versions[index], result

    def _check_after_then_before(self, versions: list[_Version]) -> Iterator[tuple[_Version, Result]]:
        """Like `_check_versions`, but run on the texts before only the checks that found something afterwards.

        Those run on every file, since their findings may have moved from any.
        """
        ids_with_findings: set[str] = set()
        for version, result in self._check_versions([version for version in versions if version.is_after]):
            ids_with_findings.update(finding.check for finding in result.findings)
            yield version, result
        before = [version.with_only(ids_with_findings) for version in versions if not version.is_after]
        yield from self._check_versions([version for version in before if version.content.checks])

    def _about_change(self, checks: CheckSet, change: Change) -> Result:
        """Run the checks that judge the change itself. Their findings are all new, so none is paired with old ones."""
        checker = Checker()
        without_exempt = change._replace(
            files=[file for file in change.files if not checks.exempts(file.path)]
        )

        def work(check: Check) -> Result:
            # A partner is a file that must change along with another, as in `[cochange]`. It counts as
            # changed even if it is exempt.
            sees_exempt_files = kinds.get(check.kind).has_partners
            return checker.check_change(check, change if sees_exempt_files else without_exempt)

        results = []
        for index, outcome in self.runner(work, checks.checks):
            check = checks.checks[index]
            results.append(Result.from_outcome(outcome, f"the change, by `{check.id}`,", [check]))
        total = Result.total(results)
        # A check may still report an exempt file, as when it searches the files that did not change.
        return total._replace(
            findings=[finding for finding in total.findings if not checks.exempts(finding.path)]
        )


def _checker_for(checks: Iterable[Check], file_count: int) -> Checker:
    """Return a checker that is to run some of the checks on each of so many files."""
    if file_count < _MIN_FILES_FOR_INDEX:
        return Checker()
    from tacitlint.lint.literal_index import LiteralIndex  # noqa: PLC0415 (a hook seldom has so many files)

    return Checker(LiteralIndex(checks))


def _may_clear_findings(checks: CheckSet, change: Change) -> bool:
    """Return False only if every finding after the change is new, since the texts before it can have none."""
    if checks.judging(FILE_CHANGE).checks:
        return True
    return any(
        is_stand_in(file.before) or checks.may_match_edit(file.former_path, file.before)
        for file in change.files
        if file.before is not None
    )


def _versions(file: FileChange, checks: CheckSet) -> Iterator[_Version]:
    """Yield a file's text before the change and after it. Skip a side that is absent or that no check covers."""
    if file.before is not None and (covering := checks.covering(file.former_path)):
        # Old findings are only compared, so their fixes are not worked out.
        without_fixes = [check.without_fix() for check in covering]
        yield _Version(file, is_after=False, content=FileText(file.former_path, file.before, without_fixes))
    if file.after is not None and (covering := checks.covering(file.path)):
        content = FileText(file.path, file.after, covering, text_before=file.before or "")
        yield _Version(file, is_after=True, content=content)


def unknown_age_problem(finding: Finding) -> str:
    """Return the problem to report in place of a finding that may be old."""
    return (
        f"{finding.path} has findings of `{finding.check}`, but its earlier text could not be checked, so they "
        f"may be old. `tacitlint check {finding.path}` lists them."
    )


def _in_common(first: Result, second: Result) -> Result:
    """Return the first result, keeping only the findings that the second has too, and adding its problems."""
    places = {finding.place for finding in second.findings}
    findings = [finding for finding in first.findings if finding.place in places]
    return Result.total([first, second])._replace(findings=findings, binary_files=first.binary_files)


def _verdict(result: Result, checks: CheckSet, skipped: Collection[str], covered_files: int) -> Verdict:
    """Return a result as a verdict, with its findings sorted and the waived or skipped ones set apart."""
    findings, waived = [], []
    for finding in sorted(result.findings, key=Finding.sort_key):
        if finding.is_waived or finding.check in skipped:
            waived.append(finding)
        else:
            findings.append(finding)
    return Verdict(
        findings=findings,
        waived=waived,
        problems=checks.problems + sorted(set(result.problems)),
        file_count=covered_files - result.binary_files,
        check_count=len(checks.checks),
        binary_files=result.binary_files,
        failed_checks=result.failed_checks,
    )
