"""Which branch counts for the checks that have `branches`. Git is asked only if there is such a check."""

import os
import re

from tacitlint.core.git import Git
from tacitlint.lint.check import CheckSet

PREFIX = "refs/heads/"

_MERGE_QUEUE_BRANCH = r"gh-readonly-queue/(?P<target>.+)/pr-\d+-\w+"


def for_worktree(checks: CheckSet, root: str) -> CheckSet:
    """Return the checks that apply on the branch of the worktree at `root`."""
    if not checks.depends_on_branch:
        return checks
    return checks.on_branch(of_worktree(root))


def for_run(checks: CheckSet, root: str, branch: str | None = None) -> CheckSet:
    """Return the checks that apply in a run that may be CI's: on `branch`, or CI's, or the worktree's."""
    if not checks.depends_on_branch:
        return checks
    return checks.on_branch(branch or _of_ci_job() or of_worktree(root))


def for_range(checks: CheckSet, git: Git, to_ref: str, branch: str | None = None) -> CheckSet:
    """Return the checks that apply to the commits up to `to_ref`, which counts as the branch if it names one.

    Nobody reads the warnings of a CI job that passes, so here it is a problem if no branch is known.
    """
    if not checks.depends_on_branch:
        return checks
    branch = branch or of_range(git, to_ref)
    on_branch = checks.on_branch(branch)
    if branch is None:
        ids = ", ".join(f"`{check.id}`" for check in checks.checks if check.branches)
        on_branch.problems.append(
            f"HEAD is on no branch, so it cannot be told whether these checks apply: {ids}. "
            "Name the branch with `tacitlint check --branch NAME`."
        )
    return on_branch


def of_range(git: Git, to_ref: str) -> str | None:
    """Return the branch that counts for the commits up to `to_ref`, or None if none is known."""
    return _of_ci_job() or git.branch_named(to_ref) or git.working_branch()


def of_worktree(root: str) -> str | None:
    """Return the branch that is checked out or being rebased at `root`, or None if there is none."""
    is_in_git = os.path.exists(os.path.join(root, ".git"))
    return Git(root).working_branch() if is_in_git else None


def of_pushed_ref(ref: str) -> str | None:
    """Return the branch that a push to `ref`, such as `refs/heads/main` or `main`, updates. None for a tag."""
    if ref.startswith("refs/") and not ref.startswith(PREFIX):
        return None
    return ref.removeprefix(PREFIX)


def _of_ci_job() -> str | None:
    """Return the branch that a job of GitHub or GitLab is for. For a pull request, that is its target."""
    for variable in ("GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "CI_COMMIT_BRANCH"):
        if branch := os.environ.get(variable):
            return branch
    branch = of_pushed_ref(os.environ.get("GITHUB_REF", ""))
    if branch and (queued := re.fullmatch(_MERGE_QUEUE_BRANCH, branch)):
        return queued["target"]
    return branch or None
