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

    commits: Collection[str]  # the ids of the commits that the session made
    bases: list[str]  # the commits that it built on, or the empty tree; any that are being merged come last
    # The files that the session changed, deleted or moved. It is to blame for touching one that is protected.
    changed: set[str]
    # The changed files whose new text is the session's too: nobody else is known to have written in them.
    written: set[str]


def find(git: Git, timeline: Timeline, baseline: Baseline, dirty_paths: Iterable[str]) -> Work:
    """Return the session's work since `baseline`.

    Of the uncommitted files, only `dirty_paths` and those of the baseline are considered.
    """
    head, *being_merged = before.bases_of_next_commit(git)
    commits = _commits_of_session(git, head, timeline, baseline)
    # A file of the baseline that git no longer lists may be an untracked one that was deleted.
    candidates = {*dirty_paths, *baseline.stamps}
    if head in commits:  # the session made HEAD, so compare with the commits that came before its own
        parents = {parent for commit in commits.values() for parent in commit.parents}
        bases = before.bases(git, head, old=sorted(parents - set(commits)))
        committed = {path for base in bases for path in git.changed_paths(base, head)}
        # A file that a sparse checkout leaves out is missing on disk, and would seem deleted.
        candidates |= committed.difference(git.sparse_files())
    else:
        bases = [head]

    changed, written = _files_of_session(git.root, candidates, timeline, baseline)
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


def _files_of_session(
    root: str, paths: Iterable[str], timeline: Timeline, baseline: Baseline
) -> tuple[set[str], set[str]]:
    """Return which of `paths` the session changed, and which it wrote the new text of, as `Work` defines them."""
    changed, written = set(), set()
    for path in paths:
        if _is_as_in_baseline(root, path, baseline):
            continue
        full_path = os.path.join(root, os.path.normpath(path))
        if is_deleted(root, path):
            if timeline.changed_folder(root, _nearest_folder(full_path)) or timeline.has_edited(full_path):
                changed.add(path)
        elif timeline.wrote_file(root, full_path, since=baseline.time):
            changed.add(path)
            written.add(path)
        elif timeline.has_edited(full_path) or _came_with_its_folder(root, path, timeline, baseline):
            changed.add(path)
    return changed, written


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
    old_ids = [baseline.head, *baseline.other_refs] if baseline.head else baseline.other_refs
    recent = git.commits_since(head, old_ids)  # newest first
    made_during_calls = [commit for commit in recent if timeline.made_commit(git.root, commit.commit_time)]
    if not made_during_calls:
        return {}

    # Someone else may have made a commit while a call ran, and the session then pulled it. So leave out the
    # commits that were fetched from a remote.
    oldest = made_during_calls[-1]
    fetched_tips = git.fetched_commits(containing=oldest.id) & {commit.id for commit in recent}
    not_fetched = git.commits_since(head, [*old_ids, *fetched_tips]) if fetched_tips else recent
    not_fetched_ids = {commit.id for commit in not_fetched}
    old_tips = git.commits(old_ids)
    return {
        commit.id: commit
        for commit in made_during_calls
        if commit.id in not_fetched_ids and not _is_copy_of_old_commit(commit, old_tips, baseline)
    }


def _is_copy_of_old_commit(commit: Commit, old_tips: Iterable[Commit], baseline: Baseline) -> bool:
    """True if a rebase or a cherry-pick copied `commit` from a commit that is older than the baseline.

    A copy keeps `time`, the author's date. So does an amended commit, which is new work. An amended commit is
    recognised by having both the date and the parents of one of `old_tips`, the tips of the baseline's refs.
    """
    has_old_date = commit.time < baseline.time // NS_PER_SECOND
    is_amended = any((tip.time, tip.parents) == (commit.time, commit.parents) for tip in old_tips)
    return has_old_date and not is_amended


def _nearest_folder(full_path: str) -> str:
    """Return the nearest folder above a deleted file that still exists. The deletion has changed that folder."""
    folder = os.path.dirname(full_path)
    while not os.path.isdir(folder):
        folder = os.path.dirname(folder)
    return folder


def _came_with_its_folder(root: str, path: str, timeline: Timeline, baseline: Baseline) -> bool:
    """True if the session moved a folder that a file is in. A move updates only the folder's time."""
    full_path = os.path.join(root, os.path.normpath(path))
    if path in baseline.stamps or call_log.change_time(full_path) >= baseline.time:
        return False  # the file was already here at the baseline, or its own time has changed since
    folder = os.path.dirname(full_path)
    while len(folder) > len(root):  # each folder above the file, except the root
        if timeline.changed_folder(root, folder):
            return True
        folder = os.path.dirname(folder)
    return False
