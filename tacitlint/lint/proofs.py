"""Compile check files and test them on their examples, which "proves" them."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from tacitlint.core.errors import UserError
from tacitlint.core.settings import Override
from tacitlint.core.severity import Severity
from tacitlint.lint import check_format, examples, overrides, workers

# A compiled check and its problems, in built-in types for the cache.
ProvenCheck = tuple[dict[str, Any], list[str]]


class Job(NamedTuple):
    """A check file to prove."""

    path: str
    data: bytes
    override: Override


def prove_all(jobs: Sequence[Job]) -> Iterator[tuple[int, ProvenCheck | UserError]]:
    """Yield each job's index with its proven check, or with the error that keeps it from loading, in any order."""
    for index, outcome in workers.run_batched(_prove, jobs):
        if isinstance(outcome, workers.Crash):
            # Any exception in the worker, even a UserError, comes back as a Crash. To get the real error, prove
            # the file again from this process. That is safe, since each step that parses then forks a worker.
            yield index, _proven_or_error(jobs[index])
        else:
            yield index, outcome


def _proven_or_error(job: Job) -> ProvenCheck | UserError:
    try:
        return _prove(job)
    except UserError as error:
        return error


def _prove(job: Job) -> ProvenCheck:
    """Compile a check, give it its override's severity, and run its examples unless it is `off`.

    Return the check and its problems. If the examples fail, that is a problem, and the check's fix is dropped.
    If they fail even without the fix, the check becomes a warning, unless it is a reminder.
    """
    check = overrides.with_severity(check_format.load(job.path, job.data), job.override)
    failures = examples.failures(check) if check.severity.runs else []
    if not failures:
        return check.to_plain(), []
    check = check.without_fix()
    fails_even_without_fix = bool(examples.failures(check))
    if fails_even_without_fix and check.severity.reminds:
        consequence = f"It may remind at the wrong moments until `tacitlint test {check.id}` passes."
    elif fails_even_without_fix:
        check = check._replace(severity=Severity.WARNING)
        consequence = f"It cannot block until `tacitlint test {check.id}` passes."
    else:
        consequence = "It runs without its fix until that is corrected."
    return check.to_plain(), [f"{job.path}: {failures[0]}. {consequence}"]
