"""What "before" is. Every gate that reads git asks here which findings are new.

A gate names the commits that are old by its nature, such as those that a remote has. `bases` gives the newest
of them that the work builds on, and `judge` keeps the findings that are new against every one.
"""

import os
from collections.abc import Callable, Collection, Sequence
from itertools import combinations
from typing import NamedTuple

from tacitlint.core import progress
from tacitlint.core.change import Change
from tacitlint.core.errors import UserError
from tacitlint.core.finding import Verdict
from tacitlint.core.git import Git
from tacitlint.lint.check import STATE, Check, CheckSet
from tacitlint.lint.engine import Engine


class AgeGroup(NamedTuple):
    """Checks that came into being together."""

    checks: CheckSet
    last_commits: list[
        str
    ]  # the last before them, which serve as further bases; empty if the bases have them


def bases(git: Git, tip: str, old: Sequence[str]) -> list[str]:
    """Return the newest ancestors of `tip` that are reachable from `old`: `tip` itself, if it is.

    `old` holds commits, or options of `git rev-list` such as `--remotes`. If no ancestor is old, the only base
    is the empty tree. But a shallow clone cannot know that, and raises a UserError.
    """
    boundary = git.boundary(tip, old)
    if boundary is None:
        return [tip]
    if boundary:
        return boundary
    if git.is_shallow():
        raise shallow_clone_error("the history that tells old code from new")
    return [git.empty_tree()]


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
    """Return the findings that are new against every base. `change_from` gives the change from a base to now."""
    verdict = Engine(progress=progress.track).judge(checks, map(change_from, bases), skipped)
    state_check_ids = {check.id for check in checks.judging(STATE).checks}
    if len(bases) == 1 or all(finding.check in state_check_ids for finding in verdict.findings):
        return verdict
    # A merge has to change a file that both sides changed, so a check on changes must not object to that.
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


def group_by_age(checks: CheckSet, git: Git, bases: Sequence[str], tip: str) -> list[AgeGroup]:
    """Group the checks by where they begin between `bases` and `tip`, since code older than its check is old.

    There is at least one group. Usually there is no other, because the bases already have every check.
    """
    check_files = {check.file for check in checks.checks}
    in_bases = git.blob_ids([f"{base}:{file}" for base in bases for file in check_files])
    new_files = check_files - {name.partition(":")[2] for name in in_bases}
    last_commits = _last_commits_before(new_files, git, bases, tip) if new_files else {}

    checks_by_last_commits: dict[tuple[str, ...], list[Check]] = {}
    for check in checks.checks:
        checks_by_last_commits.setdefault(tuple(last_commits.get(check.file, [])), []).append(check)
    groups = [AgeGroup(checks.with_checks(group), list(key)) for key, group in checks_by_last_commits.items()]
    return groups or [AgeGroup(checks, last_commits=[])]


def _last_commits_before(
    check_files: set[str], git: Git, bases: Sequence[str], tip: str
) -> dict[str, list[str]]:
    """Return, by check file, the last commits between `bases` and `tip` that were made before it existed."""
    adding_commits = git.first_commits(check_files, tip, old=bases)
    last_commits = {file: commit.parents for file, commit in adding_commits.items()}
    never_added = check_files - set(adding_commits)
    if not never_added or list(bases) != [git.empty_tree()]:
        return last_commits
    # A whole history is judged, as in a first push, and these checks are no part of it. Only dates can tell.
    history = git.commits_since(tip, old=[])
    added_on_this_branch = git.first_commits(never_added, "HEAD")
    for file in never_added:
        commit = added_on_this_branch.get(file)
        created = commit.commit_time if commit else os.path.getmtime(f"{git.root}/{file}")
        older_commits = [commit.id for commit in history if commit.commit_time <= created]
        last_commits[file] = older_commits[:1]
    return last_commits
