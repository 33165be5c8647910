"""The one engine. Every gate hands it changes, or whole files, and gets a verdict."""

from collections.abc import Collection, Sequence

from tacitlint.core.change import Change
from tacitlint.core.files import read_source
from tacitlint.core.finding import Finding, Verdict
from tacitlint.lint import novelty, workers
from tacitlint.lint.check import STATE, Check, CheckSet
from tacitlint.lint.examine import Examiner, Plain, Result


def judge(checks: CheckSet, changes: Sequence[Change], skipped: Collection[str] = ()) -> Verdict:
    """What is new. Several changes lead to one result, as in a merge: new means new in them all."""
    first, *others = [_judge_change(checks, change) for change in changes]
    found = first.findings
    for other in others:
        places = {_place(finding) for finding in other.findings}
        found = [finding for finding in found if _place(finding) in places]
    return _verdict(
        [Result(found, [problem for result in (first, *others) for problem in result.problems])],
        checks,
        skipped,
        files=sum(bool(checks.covering(file.path)) for file in changes[0].files),
        ran=len(checks.checks),
        binary=first.binary,
    )


def scan(checks: CheckSet, root: str, paths: Sequence[str], skipped: Collection[str] = ()) -> Verdict:
    """Every finding in whole files, old or new."""
    state_checks, examiner = checks.judging(STATE), Examiner()
    jobs = [(path, covering) for path in paths if (covering := state_checks.covering(path))]

    def work(job: tuple[str, list[Check]]) -> Plain | None:
        text = read_source(f"{root}/{job[0]}")
        return None if text is None else examiner.state(job[0], text, job[1])

    results = [Result.of(plain, jobs[index][0]) for index, plain in workers.run(work, jobs) if plain]
    binary = sum(result.binary for result in results)
    return _verdict(results, checks, skipped, len(results) - binary, len(state_checks.checks), binary)


def _judge_change(checks: CheckSet, change: Change) -> Result:
    state_checks, examiner = checks.judging(STATE), Examiner()
    jobs = {
        (index, side): (path, text, covering)
        for index, file in enumerate(change.files)
        for side, path, text in (("old", file.former_path, file.before), ("new", file.path, file.after))
        if text is not None and (covering := state_checks.covering(path))
    }
    keys = list(jobs)
    results = {
        keys[index]: Result.of(plain, jobs[keys[index]][0])
        for index, plain in workers.run(lambda job: examiner.state(*job), list(jobs.values()))
    }
    nothing = Result([], [])
    sides = [
        (file, novelty.Unpaired(*(results.get((index, side), nothing).findings for side in ("old", "new"))))
        for index, file in enumerate(change.files)
    ]
    after = [result for (_, side), result in results.items() if side == "new"]
    return Result(
        novelty.new_findings(sides),
        [problem for result in after for problem in result.problems],
        sum(result.binary for result in after),
    )


def _place(finding: Finding) -> tuple[str, str, int, int]:
    return finding.check, finding.path, finding.line, finding.column


def _verdict(
    results: Sequence[Result], checks: CheckSet, skipped: Collection[str], files: int, ran: int, binary: int
) -> Verdict:
    found = sorted(finding for result in results for finding in result.findings)
    return Verdict(
        findings=[finding for finding in found if not finding.waiver and finding.check not in skipped],
        waived=[finding for finding in found if finding.waiver or finding.check in skipped],
        problems=checks.problems + sorted({problem for result in results for problem in result.problems}),
        files=files,
        checks=ran,
        need_change=len(checks.checks) - ran,
        binary=binary,
    )
