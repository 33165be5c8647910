"""The gate for the pre-commit framework.

The framework passes only file names, and does not say whether this is a commit, a range or a run
over all files, so that is inferred. It splits a long list of names into batches, one call for each.
"""

import os
from collections.abc import Sequence
from typing import NamedTuple

from tacitlint.core import block_log, cache, diff
from tacitlint.core.finding import Verdict
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.gates import branches, commits, whole_files
from tacitlint.lint.check import STATE, CheckSet

_BASE_VARIABLE = "TACITLINT_BASE"  # names a ref; a run over all files then reports only what is new since it
_SINGLE_BATCH_CHARACTERS = 20_000  # the framework never splits a shorter list of names into batches


class Run(NamedTuple):
    """The result of one call by the framework."""

    verdict: Verdict
    scope: str  # which findings were reported, such as "new in the index"; "" for all those in whole files
    # Files that have findings, but that the framework's `exclude` or `types` filtered out.
    left_out: list[str]


def judge(checks: CheckSet, project: Project, names: Sequence[str]) -> Run:
    """Judge one batch of files. The verdict goes to the block log, unless whole files were checked."""
    git = Git(project.root)
    # The framework sets these two for a push, and for `pre-commit run --from-ref A --to-ref B`.
    from_ref = os.environ.get("PRE_COMMIT_FROM_REF")
    to_ref = os.environ.get("PRE_COMMIT_TO_REF")
    if from_ref and to_ref:
        verdict = commits.judge_range(checks, git, from_ref, to_ref)
        scope = f"new since {from_ref}"
    elif _is_run_on_index(git, names):
        verdict = commits.judge_staged(checks, git)
        scope = "new in the index"
    elif base := os.environ.get(_BASE_VARIABLE):
        verdict = commits.judge_working_tree(checks, git, base)
        scope = f"new since {base}"
    else:
        checks = branches.for_run(checks, project.root)
        return Run(whole_files.judge(checks, project, names), scope="", left_out=[])
    run = _narrow_to_batch(verdict, scope, checks, project, names)
    block_log.record(project, "commit", run.verdict)
    return run


def _is_run_on_index(git: Git, names: Sequence[str]) -> bool:
    """Tell whether this is a commit, or a plain `pre-commit run`, which passes the staged files."""
    if "GIT_INDEX_FILE" in os.environ:  # git sets it for the hooks of a commit
        return True
    head, *_ = git.next_parents()
    staged = {entry.path for entry in git.diff(head, diff.INDEX)}
    return staged.issuperset(names)


def _narrow_to_batch(
    verdict: Verdict, scope: str, checks: CheckSet, project: Project, names: Sequence[str]
) -> Run:
    """Keep the findings that this batch is to report, so that each shows once in the whole run.

    A finding about a file's state is reported by the batch that has the file. Any other finding, as about a
    change, is reported by the first batch. If there is only one batch, the files of the remaining findings are
    returned in `left_out`.
    """
    is_first = _is_first_batch(verdict, project, names)
    state_check_ids = {check.id for check in checks.judging(STATE).checks}
    batch = set(names)
    reported = []
    other_files = set()
    for finding in verdict.findings:
        is_about_state = finding.check in state_check_ids
        is_for_this_batch = (finding.path in batch) if is_about_state else is_first
        if is_for_this_batch:
            reported.append(finding)
        else:
            other_files.add(finding.path)
    # With several batches, we cannot tell a file that was left out from one in another batch.
    is_only_batch = is_first and len(" ".join(names)) < _SINGLE_BATCH_CHARACTERS
    left_out = sorted(other_files) if is_only_batch else []
    return Run(verdict._replace(findings=reported), scope, left_out)


def _is_first_batch(verdict: Verdict, project: Project, names: Sequence[str]) -> bool:
    """Tell whether `names` is the first batch of this run of the framework.

    Each batch is a separate process, so a run is recognised by its parent process id and its findings. The
    first batch stores its names in the cache, and the later batches read them back.
    """
    run_key = (os.getppid(), ascii(verdict.findings))
    # `build` is called, and its result stored, only if the cache has nothing for `run_key`.
    first_batch = cache.load_or_build(
        f"pre-commit {project.root}", sources=run_key, build=lambda: list(names)
    )
    return first_batch == list(names)
