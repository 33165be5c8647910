"""The commit and CI gates: what is new in the index, in a range of commits, or in the working tree.

All three are read from git objects.
"""

import re
import tempfile
from collections.abc import Collection, Sequence

from tacitlint.core import block_log, diff, progress
from tacitlint.core.errors import UserError
from tacitlint.core.finding import Verdict
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.gates import skips
from tacitlint.lint.check import CheckSet
from tacitlint.lint.engine import Engine

# The all-zero id, which CI gives as the previous commit of a branch's first push.
_NULL_COMMIT_REGEX = "0{40,64}"


def judge(
    checks: CheckSet, git: Git, bases: Sequence[str], target: str | None, skipped: Collection[str] = ()
) -> Verdict:
    """Return the findings in `target`, a revision or `diff.INDEX`, that are in none of `bases`.

    The findings of the checks that `skipped` or TACITLINT_SKIP names count as waived.
    """
    # Only the files that some check covers are read.
    changes = [diff.between(git, base, target, wanted=checks.covering) for base in bases]
    return Engine(progress=progress.track).judge(checks, changes, skips.ids_from_environment() | set(skipped))


def judge_staged(checks: CheckSet, git: Git) -> Verdict:
    """Return what a commit of the index would add."""
    return judge(checks, git, bases=git.next_parents(), target=diff.INDEX)


def judge_staged_and_record(checks: CheckSet, project: Project) -> Verdict:
    """Run the commit gate: judge the index, and put the verdict in the block log."""
    verdict = judge_staged(checks, Git(project.root))
    block_log.record(project, "commit", verdict)
    return verdict


def judge_range(checks: CheckSet, git: Git, from_ref: str, to_ref: str) -> Verdict:
    """Return what is new in `to_ref` since its merge base with `from_ref`."""
    tip = _resolve(git, to_ref)
    bases = _merge_bases(git, from_ref, tip)
    return judge(checks, git, bases, target=tip, skipped=skips.ids_from_trailers(git, tip, bases))


def judge_working_tree(checks: CheckSet, git: Git, from_ref: str) -> Verdict:
    """Return what is new in the working tree since the merge base of HEAD and `from_ref`."""
    tip = _resolve(git, "HEAD")
    bases = _merge_bases(git, from_ref, tip)
    with tempfile.TemporaryDirectory() as folder:
        scratch = git.scratch(folder)  # has its own copy of the index, so the real one is left alone
        scratch.stage_working_tree()
        return judge(
            checks, scratch, bases, target=diff.INDEX, skipped=skips.ids_from_trailers(git, tip, bases)
        )


def _resolve(git: Git, ref: str) -> str:
    """Return the commit that `ref` names, or raise a UserError that says how to get it."""
    if commit := git.resolve_commit(ref):
        return commit
    if git.is_shallow():
        raise _shallow_clone_error(ref)
    raise UserError(f"`{ref}` is not a commit here. Check it, or fetch it.")


def _merge_bases(git: Git, from_ref: str, tip: str) -> list[str]:
    """Return the merge bases of `from_ref` and `tip`; the empty tree if they share no history."""
    if re.fullmatch(_NULL_COMMIT_REGEX, from_ref):
        return [git.empty_tree()]
    if bases := git.merge_bases(_resolve(git, from_ref), tip):
        return bases
    if git.is_shallow():  # the shared history may only be missing from this clone
        raise _shallow_clone_error(from_ref)
    return [git.empty_tree()]


def _shallow_clone_error(ref: str) -> UserError:
    return UserError(
        f"this clone is shallow and lacks the history back to `{ref}`. "
        "Run `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`, "
        "or clone in full (GitHub: `fetch-depth: 0`; GitLab: `GIT_DEPTH: 0`)."
    )
