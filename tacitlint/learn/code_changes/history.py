"""Mine the git history for small fixes that recur, and for files that nearly always change together."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tacitlint.core import redact
from tacitlint.core.git import Commit, Git, Hunk
from tacitlint.core.units import SECONDS_PER_DAY
from tacitlint.learn.code_changes import cochange, fixes
from tacitlint.learn.mining.tally import MIN_COMMITS, Evidence
from tacitlint.learn.observing import lines
from tacitlint.learn.proposed_lesson import ProposedLesson
from tacitlint.papercuts.sources import SourceKind

_MAX_PAIRS = 10
_MAX_SUBJECT_LENGTH = 100
_SHORT_COMMIT_ID_LENGTH = 10


class _Occurrence(NamedTuple):
    """One place in the history where a fix was made."""

    fix: ProposedLesson  # fixes with the same `text` are the same
    commit: Commit
    path: str


def mine(git: Git, max_commits: int) -> list[Evidence]:
    """Return the evidence for the patterns in the latest commits: first the recurring fixes, then the pairs of files.

    Each pattern has one piece of evidence for each commit that shows it. Only the `_MAX_PAIRS` most frequent
    pairs are kept.
    """
    commits = []
    changed_paths = []  # of each commit
    occurrences_by_fix = defaultdict(list)
    for commit, hunks in git.patches(max_commits):
        commits.append(commit)
        changed_paths.append({hunk.path for hunk in hunks})
        for occurrence in _fixes_in(commit, hunks):
            occurrences_by_fix[occurrence.fix.text].append(occurrence)

    pairs = _files_changed_together(git, commits, changed_paths)
    patterns = _recurring_fixes(occurrences_by_fix) + pairs[:_MAX_PAIRS]
    return [evidence for pattern in patterns for evidence in pattern]


def _fixes_in(commit: Commit, hunks: list[Hunk]) -> Iterator[_Occurrence]:
    """Yield the fixes that a commit makes, except in lines that hold a secret."""
    for hunk in hunks:
        for old, new in lines.changed_in_hunk(hunk.removed, hunk.added):
            fix = fixes.from_changed_line(hunk.path, old, new)
            if fix and not _holds_secret(old + new):
                yield _Occurrence(fix, commit, hunk.path)


def _holds_secret(text: str) -> bool:
    return redact.redact(text) != text


def _recurring_fixes(occurrences_by_fix: dict[str, list[_Occurrence]]) -> list[list[Evidence]]:
    """Return a list of evidence for each fix that recurs. The fix that is in the most commits comes first."""
    patterns = []
    for occurrences in occurrences_by_fix.values():
        # If the history also has the opposite change, neither form is clearly right.
        if _recurs(occurrences) and fixes.reverse_identity(occurrences[0].fix) not in occurrences_by_fix:
            one_per_commit = {occurrence.commit.id: occurrence for occurrence in occurrences}
            patterns.append([_evidence(fix, commit) for fix, commit, _path in one_per_commit.values()])
    return sorted(patterns, key=len, reverse=True)


def _recurs(occurrences: list[_Occurrence]) -> bool:
    """True if a fix was made in enough commits, on more than one day and in more than one file.

    This rules out a single clean-up, and repeated edits to one file.
    """
    commit_ids = {occurrence.commit.id for occurrence in occurrences}
    days = {occurrence.commit.time // SECONDS_PER_DAY for occurrence in occurrences}
    paths = {occurrence.path for occurrence in occurrences}
    return len(commit_ids) >= MIN_COMMITS and len(days) > 1 and len(paths) > 1


def _files_changed_together(
    git: Git, commits: list[Commit], changed_paths: list[set[str]]
) -> list[list[Evidence]]:
    """Return a list of evidence for each pair of files that change together and still exist.

    `changed_paths` has the paths of each of `commits`. A pair must be in at least 8 commits, and in 90% of
    the commits that change each of its files.
    """
    tracked_files = set(git.tracked_files())
    patterns = []
    for pair, indexes in cochange.find_pairs(changed_paths, min_times=8, min_share=0.9).items():
        if tracked_files.issuperset(pair):
            patterns.append([_evidence(pair.as_lesson(), commits[index]) for index in indexes])
    return patterns


def _evidence(lesson: ProposedLesson, commit: Commit) -> Evidence:
    source = SourceKind.COMMIT.source(commit.id[:_SHORT_COMMIT_ID_LENGTH])  # such as "commit 44ee1776ab"
    return Evidence(lesson, source, detail=redact.redact(commit.subject)[:_MAX_SUBJECT_LENGTH])
