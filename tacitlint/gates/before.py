"""Decide which findings are new, for every gate that reads git.

A gate says which commits it regards as old, such as the commits that a remote already has. The "bases" of some
work are the newest old commits that the work builds on. A finding is new only if none of the bases has it.
`check_age` adds further bases for a check that is younger than some of the work.
"""

from collections.abc import Callable, Collection, Sequence
from itertools import combinations

from tacitlint.core import progress
from tacitlint.core.change import Change
from tacitlint.core.errors import UserError
from tacitlint.core.finding import Verdict
from tacitlint.core.git import Git
from tacitlint.lint.check import STATE, CheckSet
from tacitlint.lint.engine import Engine


def bases(git: Git, tip: str, old: Sequence[str]) -> list[str]:
    """Return the newest ancestors of `tip` that are reachable from `old`, or `[tip]` if `tip` itself is reachable.

    `old` holds commits, or options of `git rev-list` such as `--remotes`. If no ancestor is reachable, the only
    base is the empty tree. A shallow clone raises a UserError instead, since it may just lack the ancestor.
    """
    boundary = git.boundary(tip, old)
    if boundary is None:  # `tip` itself is old
        return [tip]
    if boundary:
        return boundary
    if git.is_shallow():
        raise shallow_clone_error("the history that tells old code from new")
    return [git.empty_tree()]


def bases_of_next_commit(git: Git) -> list[str]:
    """Return the bases of uncommitted work: HEAD, and then the commits that are being merged or replayed."""
    return git.next_parents() + git.replayed_commits()


def shallow_clone_error(missing: str) -> UserError:
    return UserError(
        f"this clone is shallow and lacks {missing}. "
        "Run `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`, "
        "or clone in full (GitHub: `fetch-depth: 0`; GitLab: `GIT_DEPTH: 0`)."
    )


def judge(
    checks: CheckSet,
    git: Git,
    bases: Sequence[str],
    change_from: Callable[[str], Change],
    skipped: Collection[str],
) -> Verdict:
    """Return the findings that are new against every base. `change_from` gives the change from a base to now.

    The findings of the checks whose ids are in `skipped` count as waived.
    """
    verdict = Engine(progress=progress.track).judge(checks, map(change_from, bases), skipped)
    state_check_ids = checks.judging(STATE).ids  # the checks on what a file holds, not on how it changed
    has_finding_about_change = any(finding.check not in state_check_ids for finding in verdict.findings)
    if len(bases) == 1 or not has_finding_about_change:
        return verdict
    # Several bases may mean a merge, which cannot avoid changing a file that both sides changed. For such a
    # file, drop the findings about the change itself, such as "this path is protected".
    merged_paths = _changed_on_both_sides(git, bases)
    return verdict._replace(
        findings=[
            finding
            for finding in verdict.findings
            if finding.check in state_check_ids or finding.path not in merged_paths
        ]
    )


def _changed_on_both_sides(git: Git, commits: Sequence[str]) -> set[str]:
    """Return the paths that two of the commits have both changed since their histories parted."""
    paths = set()
    real_commits = [commit for commit in commits if git.resolve_commit(commit)]  # without the empty tree
    for first, second in combinations(real_commits, 2):
        for fork in git.merge_bases(first, second):
            paths |= set(git.changed_paths(fork, first)) & set(git.changed_paths(fork, second))
    return paths
