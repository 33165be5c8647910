"""Find the commits of a range that are older than a check, so that the check does not block their code.

The "range" is the commits that are being judged: those after `bases`, up to `tip`. A finding that a base
already has is not reported.
"""

import os
from collections.abc import Sequence
from typing import NamedTuple

from tacitlint.core.git import Commit, Git
from tacitlint.lint.check import Check, CheckSet


class AgeGroup(NamedTuple):
    """Checks that were created at the same point of the range."""

    checks: CheckSet
    # The last commits of the range that are older than the checks. They serve as further bases.
    last_commits: list[str]


class Creation(NamedTuple):
    """When a check, or a version of it, was created."""

    time: float  # in seconds since the epoch
    commit: str  # the id of the commit that added it, or "" if it is not committed


def group_by_age(checks: CheckSet, git: Git, bases: Sequence[str], tip: str) -> list[AgeGroup]:
    """Group the checks by which commits of the range from `bases` to `tip` are older than they are.

    There is at least one group. Usually there is no other, because every check is older than the range.
    """
    commits = git.commits_since(tip, old=bases)
    if not commits or not checks.checks:
        return [AgeGroup(checks, last_commits=[])]
    creations = _creations(checks, git, bases, commits)
    last_commits_by_creation = {
        creation: last_commits_before(creation, git, commits) for creation in set(creations.values())
    }
    checks_by_last_commits: dict[tuple[str, ...], list[Check]] = {}
    for check in checks.checks:
        last_commits = last_commits_by_creation[creations[check.file]] if check.file in creations else []
        checks_by_last_commits.setdefault(tuple(last_commits), []).append(check)
    return [AgeGroup(checks.with_checks(group), list(ids)) for ids, group in checks_by_last_commits.items()]


def folder_of(checks: CheckSet) -> str:
    """Return the folder that holds all the checks' files."""
    return os.path.commonpath([os.path.dirname(check.file) for check in checks.checks]) or "."


def _creations(
    checks: CheckSet, git: Git, bases: Sequence[str], commits: list[Commit]
) -> dict[str, Creation]:
    """Return, by path, the creation of each check file that may be newer than the oldest of `commits`.

    `commits` are those after `bases`, with the tip first.
    """
    range_ids = {commit.id for commit in commits}
    # Search HEAD too: in CI and in a push, the checks may come from another branch than the one that is judged.
    tips = [commits[0].id, "HEAD"]
    additions = git.first_additions(folder_of(checks), tips, since=min(commit.time for commit in commits))
    is_whole_history = list(bases) == [git.empty_tree()]
    creations = {}
    for check in checks.checks:
        addition = additions.get(check.file)
        if addition is None:
            # The check is older than the range, or uncommitted. When the whole history is judged, as in a first
            # push, date an uncommitted check by its file. Otherwise it would block all the existing code.
            if is_whole_history and not git.has("HEAD", check.file):
                creations[check.file] = Creation(os.path.getmtime(f"{git.root}/{check.file}"), commit="")
        elif addition.id not in range_ids:
            # Use the committer's date, since a rebase may have put the check there long after it was written.
            creations[check.file] = Creation(addition.commit_time, addition.id)
        else:
            was_removed_and_restored = any(git.has(base, check.file) for base in bases)
            if not was_removed_and_restored:
                creations[check.file] = Creation(addition.time, addition.id)
    return creations


def last_commits_before(creation: Creation, git: Git, commits: list[Commit]) -> list[str]:
    """Return the ids of the newest `commits` that were written before `creation`. Each branch may give one.

    A commit counts as older only if its ancestors among `commits` are older too. `commits` lists children before
    their parents.
    """

    def is_older(commit: Commit) -> bool:
        if commit.time == creation.time and creation.commit:  # in the same second, so ancestry decides
            return not git.is_ancestor(creation.commit, commit.id)
        return commit.time < creation.time

    older: dict[str, Commit] = {}
    newer: set[str] = set()
    for commit in reversed(commits):
        if newer.isdisjoint(commit.parents) and is_older(commit):
            older[commit.id] = commit
        else:
            newer.add(commit.id)
    with_older_child = {parent for commit in older.values() for parent in commit.parents}
    return [commit_id for commit_id in older if commit_id not in with_older_child]
