"""Select the checks that apply on the current branch, since a check's `branches` key can limit it to some.

The `of_` functions find the branch. The `for_` functions select the checks, and run git only if some check
has `branches`.
"""

import os
import re

from tacitlint.core.git import Git
from tacitlint.lint.check import CheckSet

PREFIX = "refs/heads/"

_MERGE_QUEUE_BRANCH = r"gh-readonly-queue/(?P<target>.+)/pr-\d+-\w+"  # GitHub's temporary branch


def for_worktree(checks: CheckSet, root: str) -> CheckSet:
    """Return the checks that apply on the branch of the worktree at `root`."""
    if not checks.depends_on_branch:
        return checks
    return checks.on_branch(of_worktree(root))


def for_run(checks: CheckSet, root: str, branch: str | None = None) -> CheckSet:
    """Return the checks that apply on `branch`. It defaults to the CI job's branch, or else the worktree's."""
    if not checks.depends_on_branch:
        return checks
    return checks.on_branch(branch or _of_ci_job() or of_worktree(root))


def for_range(checks: CheckSet, git: Git, to_ref: str, branch: str | None = None) -> CheckSet:
    """Return the checks that apply on `branch`, which defaults to the branch of the commits up to `to_ref`.

    If no branch is known, the checks that have `branches` only warn. The result then also has a problem,
    because nobody reads the warnings of a CI job that passes.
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
    """Return the CI job's branch, or else the branch that `to_ref` names, or else the current one, or None."""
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
    """Return the branch that a job of GitHub or GitLab is for. Return None outside such a job.

    For a pull request, also in a merge queue, return the branch that it will be merged into.
    """
    for variable in ("GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "CI_COMMIT_BRANCH"):
        if branch := os.environ.get(variable):
            return branch
    branch = of_pushed_ref(os.environ.get("GITHUB_REF", ""))
    if branch and (queued := re.fullmatch(_MERGE_QUEUE_BRANCH, branch)):
        return queued["target"]
    return branch or None
