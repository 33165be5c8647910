"""The engine. Every gate hands it changes, whole files, a command or commit messages, and gets a verdict.

A *gate* is a point at which checks run, such as an agent's edit or a commit. A *finding* is a place that breaks
a check. A *problem* is a message that something could not be checked.
"""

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
    # The file before the change, if there is one. Findings on unchanged lines then need no preview of their fix.
    text_before: str = ""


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
        """Return the findings that a change introduces. Findings of the `skipped` checks count as waived.

        `changes` usually holds one change. If it holds several, they compare the same new texts with different
        old texts: for example, with each parent of a merge. A finding is reported only if it is new in every
        change. The next change is read from the iterable only while some finding is left.
        """
        remaining_changes = iter(changes)
        first = next(remaining_changes)
        # A commit, a push or an agent's turn is a whole change. A single edit is not, since more edits may
        # follow, so the WHOLE_CHANGE checks do not run on an edit.
        runnable = checks.about_files() if first.is_whole else checks.judging(STATE, FILE_CHANGE)
        result = self._judge_change(runnable, first, skipped)
        while result.findings and (change := next(remaining_changes, None)):
            ids_with_findings = sorted({finding.check for finding in result.findings})
            checks_left = runnable.named(ids_with_findings)
            if not first.is_whole and not _may_have_old_findings(checks_left, change):
                continue  # every finding is new in this change too, so there is no need to run the checks
            result = _keep_common_findings(result, self._judge_change(checks_left, change, skipped))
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
        """Return every finding in whole files. Findings of the `skipped` checks count as waived.

        Only the STATE checks run, and the verdict counts the others in `checks_not_run`. With a `cache_name`, the
        results are cached under that name, and unchanged files are not read again.
        """
        runnable = checks.judging(STATE)  # the other checks need a change, a command or a message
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
        """Run checks on one file's text, and return all their findings, including the waived ones.

        If the worker crashes, the result has a problem instead, and lists every check as failed.
        """
        if not checks:  # saves starting a worker
            return Result(findings=[], problems=[])
        # The runner may pickle the work for a long-lived worker, and a lambda cannot be pickled.
        work = partial(Checker().check_file, path, checks=checks)
        return Result.from_outcome(self._outcome_of(work, text), path, checks)

    def check_texts(self, texts: Sequence[FileText]) -> Iterator[tuple[int, Result]]:
        """Run each text's checks on that text. Yield pairs of an index into `texts` and a result, in any order."""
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
            # For a binary, oversized or unreadable file this is a stand-in, which `check_file` recognises.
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
        about_change = self._run_change_checks(checks.judging(FILE_CHANGE, WHOLE_CHANGE), change)
        return Result.total([in_files, about_change])

    def _new_in_files(self, checks: CheckSet, change: Change, skipped: Collection[str]) -> Result:
        """Run checks on each file before and after the change, and return the findings that are new.

        If a check could not run on a file's old text, its findings in that file may be old. Each of them is
        reported as a problem rather than a finding, unless it is waived or its check is `skipped`.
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
        unknown_age_results = []
        for finding in new_findings.new_findings(findings_by_file):
            is_excused = finding.is_waived or finding.check in skipped
            if (finding.check, finding.path) in failed_before and not is_excused:
                problem = unknown_age_problem(finding)
                unknown_age_results.append(Result([], [problem], failed_checks=[finding.check]))
            else:
                new.append(finding)
        return Result.total([*results_after, *unknown_age_results])._replace(findings=new)

    def _check_versions(self, versions: list[_Version]) -> Iterator[tuple[_Version, Result]]:
        """Yield each version with its result, in any order."""
        results = self.check_texts([version.content for version in versions])
        for index, result in self.progress(results, len(versions), "Checking"):
            yield versions[index], result

    def _check_after_then_before(self, versions: list[_Version]) -> Iterator[tuple[_Version, Result]]:
        """Yield versions with their results: first the texts after the change, then the texts before it.

        To save time, a check runs on the old texts only if it found something in a new text. It then runs on
        all the old texts that it covers, since the flagged code may have moved from another file.
        """
        ids_with_findings: set[str] = set()
        for version, result in self._check_versions([version for version in versions if version.is_after]):
            ids_with_findings.update(finding.check for finding in result.findings)
            yield version, result
        before = [version.with_only(ids_with_findings) for version in versions if not version.is_after]
        yield from self._check_versions([version for version in before if version.content.checks])

    def _run_change_checks(self, checks: CheckSet, change: Change) -> Result:
        """Run the checks that judge the change itself, such as a ban on editing a file. All their findings are new."""
        checker = Checker()
        without_exempt = change._replace(
            files=[file for file in change.files if not checks.exempts(file.path)]
        )

        def work(check: Check) -> Result:
            # A partner is a file that must change along with another, as in `[cochange]`. The check has to
            # see that the partner changed, even if the partner is exempt.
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
    """Return a checker for a run on `file_count` files. For many files, it indexes the checks' literals."""
    if file_count < _MIN_FILES_FOR_INDEX:
        return Checker()
    from tacitlint.lint.literal_index import LiteralIndex  # noqa: PLC0415 (a hook seldom has so many files)

    return Checker(LiteralIndex(checks))


def _may_have_old_findings(checks: CheckSet, change: Change) -> bool:
    """Return False only if a quick search shows that the checks can find nothing in the texts before the change.

    Use it only for a single edit: it ignores WHOLE_CHANGE checks.
    """
    if checks.judging(FILE_CHANGE).checks:  # these judge the change itself, so a search proves nothing
        return True
    # A stand-in takes the place of a text that could not be read, so it cannot be searched.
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


def _keep_common_findings(first: Result, second: Result) -> Result:
    """Return the findings of `first` that `second` also has, with the problems and failed checks of both."""
    places = {finding.place for finding in second.findings}
    findings = [finding for finding in first.findings if finding.place in places]
    # Both results are about the same files, so their counts of binary files are not added up.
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
