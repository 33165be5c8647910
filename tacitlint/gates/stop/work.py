"""Find what a session has changed in one worktree: its commits, and its files."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from tacitlint.core import files
from tacitlint.core.git import Commit, Git
from tacitlint.core.session import Baseline
from tacitlint.gates import before
from tacitlint.gates.stop.timeline import Timeline


class Work(NamedTuple):
    """A session's work in one worktree. Paths are from the root."""

    bases: list[str]  # the commits that it built on, or the empty tree
    changed: set[str]  # the files that it changed
    # Those of them whose present text it wrote. Somebody else has changed the others since, or they only moved.
    written: set[str]


def find(git: Git, timeline: Timeline, baseline: Baseline, dirty_paths: Iterable[str]) -> Work:
    """Return the session's work since `baseline`. Of the uncommitted files, only `dirty_paths` are considered."""
    head, *merge_heads = git.next_parents()
    bases, committed = [head], set()
    commits = _commits_of_session(git, timeline, baseline)
    if head in commits:
        parents = {parent for commit in commits.values() for parent in commit.parents}
        bases = before.bases(git, head, old=sorted(parents - set(commits)))
        committed = {path for base in bases for path in git.changed_paths(base, head)}

    work = Work(bases + merge_heads, changed=set(), written=set())
    # A file of the baseline that git no longer lists may be an untracked one that was deleted.
    uncommitted = set(dirty_paths)
    for path in committed | uncommitted | set(baseline.stamps):
        stamp = stamp_of(git.root, path)
        if path in baseline.stamps and stamp == baseline.stamps[path]:  # untouched, even if it was committed
            continue
        is_as_committed = path in committed and path not in uncommitted
        if is_as_committed or _was_written_by_session(git.root, path, timeline):
            work.changed.add(path)
            work.written.add(path)
        elif path in committed or _was_edited_or_moved_by_session(git.root, path, timeline, baseline):
            work.changed.add(path)
    return work


def stamp_of(root: str, path: str) -> files.Stamp | None:
    """Return the stamp of a file or link, or None if there is none."""
    try:
        return files.stamp(os.lstat(f"{root}/{path}"))
    except OSError:
        return None


def _commits_of_session(git: Git, timeline: Timeline, baseline: Baseline) -> dict[str, Commit]:
    """Return the commits of HEAD's history that were made during the session's calls and not fetched, by id."""
    is_start_unknown = baseline.time == 0  # the session has no baseline in any worktree
    if is_start_unknown or git.resolve_commit("HEAD") in (None, baseline.head):
        return {}
    old = [baseline.head, *baseline.other_refs] if baseline.head else baseline.other_refs
    recent = git.commits_since("HEAD", old)
    candidates = [commit for commit in recent if timeline.made_commit(git.root, commit.commit_time)]
    if not candidates:
        return {}
    fetched = git.fetched_tips() & {commit.id for commit in recent}
    not_fetched = {commit.id for commit in git.commits_since("HEAD", [*old, *fetched])}
    return {commit.id: commit for commit in candidates if commit.id in not_fetched}


def _was_written_by_session(root: str, path: str, timeline: Timeline) -> bool:
    """True if a file's last change, which may be its deletion, came from one of the session's calls."""
    full_path = os.path.join(root, os.path.normpath(path))
    if os.path.lexists(full_path):
        return timeline.changed_file(root, full_path, change_time(full_path))
    # A deletion changes the folder, but so may later work. So the folder's time is the latest that it can have had.
    folder = os.path.dirname(full_path)
    while not os.path.isdir(folder):
        folder = os.path.dirname(folder)
    return timeline.has_edited(full_path) or timeline.ran_last_shell_call(root, change_time(folder))


def _was_edited_or_moved_by_session(root: str, path: str, timeline: Timeline, baseline: Baseline) -> bool:
    """True if the session edited a file before somebody else did, or brought it here without changing it."""
    full_path = os.path.join(root, os.path.normpath(path))
    if timeline.has_edited(full_path):
        return True
    # A file keeps its times when its folder is moved, but the folder does not.
    is_new_here = (
        path not in baseline.stamps and os.path.lexists(full_path) and change_time(full_path) < baseline.time
    )
    if not is_new_here:
        return False
    folder = os.path.dirname(full_path)
    while len(folder) > len(root):
        if change_time(folder) >= baseline.time and timeline.ran_last_shell_call(root, change_time(folder)):
            return True
        folder = os.path.dirname(folder)
    return False


def change_time(full_path: str) -> int:
    """Return when a file was last written, renamed or replaced, in nanoseconds since the epoch."""
    status = os.lstat(full_path)
    return status.st_mtime_ns if os.name == "nt" else status.st_ctime_ns  # on Windows, ctime is the creation
