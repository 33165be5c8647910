"""Find what a session has changed in one worktree: its commits, and its files.

The baseline is the worktree's state before that work. It has a stamp (size, times and inode) for each file that
was uncommitted then.
"""

import os
from collections.abc import Collection, Iterable
from typing import NamedTuple

from tacitlint.core import call_log, files, home
from tacitlint.core.git import Commit, Git
from tacitlint.core.session import Baseline
from tacitlint.core.units import NS_PER_SECOND
from tacitlint.gates import before
from tacitlint.gates.stop.timeline import Timeline


class Work(NamedTuple):
    """A session's work in one worktree. Paths are from the root."""

    commits: Collection[str]  # the ids of those that it made
    bases: list[str]  # the commits that it built on, or the empty tree; any that are being merged come last
    # The files that it changed, deleted or moved. It answers for touching them, as when one is protected.
    changed: set[str]
    # Those of them for whose text it answers too, since nobody else is known to have written in them.
    written: set[str]


def find(git: Git, timeline: Timeline, baseline: Baseline, dirty_paths: Iterable[str]) -> Work:
    """Return the session's work since `baseline`. Of the uncommitted files, only `dirty_paths` are considered."""
    head, *being_merged = before.bases_of_next_commit(git)
    commits = _commits_of_session(git, head, timeline, baseline)
    # A file of the baseline that git no longer lists may be an untracked one that was deleted.
    candidates = {*dirty_paths, *baseline.stamps}
    if head in commits:  # the session's work begins before its own commits
        parents = {parent for commit in commits.values() for parent in commit.parents}
        bases = before.bases(git, head, old=sorted(parents - set(commits)))
        committed = {path for base in bases for path in git.changed_paths(base, head)}
        candidates |= committed.difference(git.sparse_files())  # those are missing on disk, but not deleted
    else:
        bases = [head]

    changed, written = set(), set()
    for path in candidates:
        if _is_as_in_baseline(git.root, path, baseline):
            continue
        full_path = os.path.join(git.root, os.path.normpath(path))
        if is_deleted(git.root, path):
            folder = _nearest_folder(full_path)
            if timeline.changed_folder(git.root, folder) or timeline.has_edited(full_path):
                changed.add(path)
        elif timeline.wrote_file(git.root, full_path, since=baseline.time):
            changed.add(path)
            written.add(path)
        elif timeline.has_edited(full_path) or _came_with_its_folder(git.root, path, timeline, baseline):
            changed.add(path)
    return Work(commits, bases + being_merged, changed, written)


def is_deleted(root: str, path: str) -> bool:
    return not os.path.lexists(os.path.join(root, os.path.normpath(path)))


def stamp_of(root: str, path: str) -> files.Stamp | None:
    """Return the stamp of a file or link, or None if there is none."""
    try:
        return files.stamp(os.lstat(f"{root}/{path}"))
    except OSError:
        return None


def checksum_of(root: str, path: str) -> str | None:
    """Return a checksum of a regular file's bytes, or None if there is no such file or it cannot be read."""
    full_path = f"{root}/{path}"
    try:
        return home.checksum(files.read_bytes(full_path) or b"") if os.path.isfile(full_path) else None
    except OSError:
        return None


def _is_as_in_baseline(root: str, path: str, baseline: Baseline) -> bool:
    """True if a file was uncommitted at the baseline, and is the same now, even if it was stashed in between."""
    if path not in baseline.stamps:
        return False
    if stamp_of(root, path) == baseline.stamps[path]:
        return True
    return path in baseline.checksums and checksum_of(root, path) == baseline.checksums[path]


def _commits_of_session(git: Git, head: str, timeline: Timeline, baseline: Baseline) -> dict[str, Commit]:
    """Return the commits up to `head` that the session's calls made, by id. With no commit yet, `head` is a tree.

    A commit that a call only fetched, or copied from an earlier one as a rebase does, is not among them.
    """
    is_start_unknown = baseline.time == 0  # the session has no baseline in any worktree
    if is_start_unknown or head == baseline.head:
        return {}
    old = [baseline.head, *baseline.other_refs] if baseline.head else baseline.other_refs
    recent = git.commits_since(head, old)
    made_in_calls = [commit for commit in recent if timeline.made_commit(git.root, commit.commit_time)]
    if not made_in_calls:
        return {}
    # A commit that someone else made during a call, and that was then pulled, fits the times too.
    oldest = made_in_calls[-1]
    fetched_tips = git.fetched_commits(containing=oldest.id) & {commit.id for commit in recent}
    made_here = git.commits_since(head, [*old, *fetched_tips]) if fetched_tips else recent
    not_fetched = {commit.id for commit in made_here}
    old_tips = git.commits(old)

    def is_new_or_amended(commit: Commit) -> bool:
        # A copy and an amendment both keep `time`, the author's date. Only an amendment keeps the parents too.
        is_amended = any((tip.time, tip.parents) == (commit.time, commit.parents) for tip in old_tips)
        return is_amended or commit.time >= baseline.time // NS_PER_SECOND

    return {
        commit.id: commit
        for commit in made_in_calls
        if commit.id in not_fetched and is_new_or_amended(commit)
    }


def _nearest_folder(full_path: str) -> str:
    """Return the nearest folder above a deleted file that still exists. The deletion has changed that folder."""
    folder = os.path.dirname(full_path)
    while not os.path.isdir(folder):
        folder = os.path.dirname(folder)
    return folder


def _came_with_its_folder(root: str, path: str, timeline: Timeline, baseline: Baseline) -> bool:
    """True if the session moved a folder that a file is in. That changes the folder's time, but not the file's."""
    full_path = os.path.join(root, os.path.normpath(path))
    if path in baseline.stamps or call_log.change_time(full_path) >= baseline.time:
        return False  # it was in this place before, or it has changed itself
    folder = os.path.dirname(full_path)
    while len(folder) > len(root):  # each folder above the file, but for the root
        if timeline.changed_folder(root, folder):
            return True
        folder = os.path.dirname(folder)
    return False
