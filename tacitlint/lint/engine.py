"""The one engine. Every gate hands it changes, whole files or a command, and gets a verdict."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import TypeVar, cast

from tacitlint.core import files
from tacitlint.core.change import Change
from tacitlint.core.errors import UserError
from tacitlint.core.files import read_source
from tacitlint.core.finding import Finding, Verdict
from tacitlint.core.progress import Progress, no_progress
from tacitlint.lint import new_findings, waivers, workers
from tacitlint.lint.check import COMMAND, FILE_CHANGE, STATE, WHOLE_CHANGE, CheckSet
from tacitlint.lint.run_checks import Examiner, Plain, Result
from tacitlint.lint.source import Source
from tacitlint.lint.syntax import shell

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


class Engine:
    """Runs checks. Every parse goes through `runner`, so that a parser's crash costs one job."""

    def __init__(self, runner: workers.Runner = workers.run, progress: Progress = no_progress) -> None:
        self._runner = runner
        self.progress = progress

    def judge(self, checks: CheckSet, changes: Sequence[Change], skipped: Collection[str] = ()) -> Verdict:
        """What is new. Several changes lead to one result, as in a merge: new means new in them all."""
        runnable = checks.judging(STATE, FILE_CHANGE, *([WHOLE_CHANGE] if changes[0].tree else []))
        first, *others = [self._judge_change(runnable, change) for change in changes]
        found = first.findings
        for other in others:
            places = {_place(finding) for finding in other.findings}
            found = [finding for finding in found if _place(finding) in places]
        result = Result(
            found, [problem for own in (first, *others) for problem in own.problems], first.binary
        )
        covered = sum(bool(runnable.covering(file.path)) for file in changes[0].files) - first.binary
        return _verdict([result], runnable, skipped, covered)

    def scan(
        self,
        checks: CheckSet,
        root: str,
        paths: Sequence[str],
        skipped: Collection[str] = (),
        cache_name: str = "",
    ) -> Verdict:
        """Return every finding in whole files, old or new. With a `cache_name`, unchanged files are not read again."""
        from tacitlint.lint.result_cache import ResultCache

        runnable, examiner = checks.judging(STATE), Examiner()
        known, results, jobs = ResultCache(root, runnable, cache_name) if cache_name else None, [], []
        for path in filter(runnable.covering, paths):
            if known and (plain := known.get(path)):
                results.append(Result.of(plain, path))
            else:
                jobs.append(path)

        jobs.sort(key=lambda path: -files.size(f"{root}/{path}"))  # dealt out in turn, so the shares are even

        def work(path: str) -> Plain | None:
            text = read_source(f"{root}/{path}")
            return None if text is None else examiner.state(path, text, runnable.covering(path))

        for index, done in self.progress(self._runner(work, jobs), len(jobs), "Checking"):
            results += [Result.of(done, jobs[index])] if done else []
            if known and isinstance(done, tuple):
                known.put(jobs[index], done)
        if known:
            known.save()
        verdict = _verdict(results, runnable, skipped, sum(not result.binary for result in results))
        return verdict._replace(need_change=len(checks.checks) - len(runnable.checks))

    def judge_command(self, checks: CheckSet, line: str) -> Verdict:
        runnable = checks.judging(COMMAND)
        done = self._runner(lambda own: Examiner().command(own, runnable.checks), [line])
        return _verdict([Result.of(plain, "the command") for _, plain in done], runnable, (), 0)

    def _judge_change(self, checks: CheckSet, change: Change) -> Result:
        states, examiner = self._new_in_files(checks.judging(STATE), change), Examiner()
        own = change._replace(files=[file for file in change.files if not checks.exempts(file.path)])
        # A partner counts even where it is excluded from checking.
        jobs = [
            (c, change if c.kind == "cochange" else own)
            for c in checks.judging(FILE_CHANGE, WHOLE_CHANGE).checks
        ]
        results = [
            Result.of(plain, f"the change, by `{jobs[index][0].id}`,")
            for index, plain in self._runner(lambda job: examiner.change(*job), jobs)
        ]
        return Result(
            states.findings
            + [f for result in results for f in result.findings if not checks.exempts(f.path)],
            states.problems + [problem for result in results for problem in result.problems],
            states.binary,
        )

    def _new_in_files(self, checks: CheckSet, change: Change) -> Result:
        examiner = Examiner()
        jobs = {
            (index, side): (
                path,
                text,
                covering if side == "new" else [own.without_fix() for own in covering],
            )
            for index, file in enumerate(change.files)
            for side, path, text in (("old", file.former_path, file.before), ("new", file.path, file.after))
            if text is not None and (covering := checks.covering(path))
        }
        keys = list(jobs)
        done = self.progress(
            self._runner(lambda job: examiner.state(*job), list(jobs.values())), len(jobs), "Checking"
        )
        results = {keys[index]: Result.of(plain, jobs[keys[index]][0]) for index, plain in done}
        nothing = Result([], [])
        sides = [
            (
                file,
                new_findings.Unpaired(
                    *(results.get((index, side), nothing).findings for side in ("old", "new"))
                ),
            )
            for index, file in enumerate(change.files)
        ]
        after = [result for (_, side), result in results.items() if side == "new"]
        problems = [problem for result in after for problem in result.problems]
        return Result(new_findings.new_findings(sides), problems, sum(result.binary for result in after))

    def parse_command(self, line: str) -> list[shell.Command]:
        """Return the commands of a shell line, in the order that they run."""
        return self.run(shell.commands, line, "the command")

    def find_waivers(self, path: str, text: str) -> list[waivers.Waiver]:
        """Return the waiver comments in a file's text."""
        return self.run(lambda text: waivers.find(Source(path, text)), text, path)

    def run(self, work: Callable[[Job], Outcome], job: Job, subject: str) -> Outcome:
        """Return `work(job)`, computed by the runner. Raise a UserError about `subject` if it does not return."""
        ((_, outcome),) = self._runner(work, [job])
        if isinstance(outcome, workers.Crash):
            raise UserError(f"{subject} was not checked: {outcome}.")
        return cast(Outcome, outcome)


def _place(finding: Finding) -> tuple[str, str, int, int]:
    return finding.check, finding.path, finding.line, finding.column


def _verdict(results: Sequence[Result], checks: CheckSet, skipped: Collection[str], covered: int) -> Verdict:
    found = sorted(finding for result in results for finding in result.findings)
    return Verdict(
        findings=[finding for finding in found if not finding.waiver and finding.check not in skipped],
        waived=[finding for finding in found if finding.waiver or finding.check in skipped],
        problems=checks.problems + sorted({problem for result in results for problem in result.problems}),
        files=covered,
        checks=len(checks.checks),
        binary=sum(result.binary for result in results),
    )
