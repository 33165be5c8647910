"""Changes that lead from a commit to the files on disk. They are read directly, so nothing is copied or staged."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from tacitlint.core import diff, files, lfs, renames
from tacitlint.core.change import Change, FileChange
from tacitlint.core.git import Git
from tacitlint.core.stand_ins import NOT_FETCHED, UNREADABLE, is_stand_in

_SHA1_DIGITS = 40


class Budget(NamedTuple):
    """How much a hook may read while the agent waits."""

    files: int
    megabytes: int


# For files that are uncommitted, but are not what the hook was called to check.
BUDGET_FOR_UNTOUCHED_FILES = Budget(files=500, megabytes=2)


class WorkingTree:
    """The `Tree` of the files on disk that git tracks or does not ignore."""

    def __init__(self, git: Git) -> None:
        self._git = git

    def paths(self) -> Sequence[str]:
        return self._paths

    @cached_property
    def _paths(self) -> list[str]:
        # `working_files` still lists a tracked file that was deleted. Being missing on disk does not prove a
        # deletion, since a sparse checkout leaves files out, so git must also report the file as changed.
        dirty_paths = self._git.dirty_paths(untracked=False)
        deleted = {path for path in dirty_paths if not os.path.lexists(f"{self._git.root}/{path}")}
        return [path for path in self._git.working_files() if path not in deleted]

    def mentioning(self, words: Iterable[str], wanted: Callable[[str], bool]) -> Mapping[str, str]:
        """Return the text of each file that contains one of `words`, by path.

        Only the files whose suffix `wanted` accepts, and the files with no suffix, are searched.
        """
        words = list(words)
        texts = {}
        for pathspecs in diff.searches_by_suffix(self.paths(), wanted):
            for path in self._git.grep_working_tree(words, pathspecs):
                texts[path] = files.read_source_or_stand_in(f"{self._git.root}/{path}") or ""
        return texts


def change_from(git: Git, base: str, paths: Collection[str], wanted: Callable[[str], object]) -> Change:
    """Return how `paths` differ between the revision `base` and the disk. Moves among `paths` are recognised.

    A file that `wanted` accepts is read, and left out if it has not changed. A file that `wanted` rejects is not
    read: it is assumed to have changed, and its text is "" on each side where it exists.
    """
    blob_ids = git.blobs_of(base, paths) if paths else {}  # a symlink or a submodule has "" as its id
    wanted_paths = set(filter(wanted, paths))
    stored_texts = git.stored_texts(blob_ids[path] for path in wanted_paths if blob_ids.get(path))
    read_files, unread_files = [], []
    for path in sorted(paths):
        full_path = os.path.join(git.root, path)
        blob_id = blob_ids.get(path)
        # None if `base` lacks the file, and "" if its blob was not read.
        stored_text = None if blob_id is None else stored_texts.get(blob_id, "")
        if path in wanted_paths:
            after = files.read_source_or_stand_in(full_path)
            if _has_changed(stored_text, blob_id or "", after, full_path):
                # For a file in Git LFS, `real_text` gives the content in place of the stored pointer.
                before = None if stored_text is None else git.real_text(stored_text)
                read_files.append(FileChange(path, path, before, after))
        else:
            after = "" if os.path.lexists(full_path) else None
            if stored_text is not None or after is not None:
                unread_files.append(FileChange(path, path, before=stored_text, after=after))
    return Change(renames.join(read_files) + unread_files, tree=WorkingTree(git))


def within_budget(root: str, paths: Iterable[str], budget: Budget = BUDGET_FOR_UNTOUCHED_FILES) -> list[str]:
    """Return as many of `paths` as `budget` allows, preferring the most recently modified.

    Deleted files do not use up the budget. Up to `budget.files` of them are returned in addition.
    """
    deleted, statuses = [], {}
    for path in paths:
        try:
            statuses[path] = os.lstat(f"{root}/{path}")
        except OSError:
            deleted.append(path)
    chosen: list[str] = []
    total_bytes = 0
    for path in sorted(statuses, key=lambda path: (-statuses[path].st_mtime_ns, path)):
        if len(chosen) < budget.files and total_bytes + statuses[path].st_size <= budget.megabytes * 2**20:
            chosen.append(path)
            total_bytes += statuses[path].st_size
    return sorted(deleted)[: budget.files] + chosen


def _has_changed(stored_text: str | None, blob_id: str, text: str | None, full_path: str) -> bool:
    """Tell whether the file at `full_path`, which holds `text`, differs from what git stores as `stored_text`.

    Either text is None if the file is absent on that side. `blob_id` is git's hash of the stored file.
    """
    if stored_text is None or text is None:
        return stored_text != text
    if text in (UNREADABLE, NOT_FETCHED):  # there is no content to compare
        return True
    if lfs.is_pointer(stored_text):  # git holds only the hash of a file that is in Git LFS
        if os.path.islink(full_path):  # a symlink has replaced the file, and its target may be unreadable
            return True
        return _hash_of_file(full_path, "sha256") != lfs.sha256(stored_text)
    if is_stand_in(text):  # the file is binary or very large, so compare git's hashes instead of texts
        algorithm = "sha1" if len(blob_id) == _SHA1_DIGITS else "sha256"
        return _hash_of_file(full_path, algorithm, header=f"blob {files.size(full_path)}\0") != blob_id
    return stored_text.replace("\r\n", "\n") != text.replace("\r\n", "\n")  # git may convert line ends


def _hash_of_file(path: str, algorithm: str, header: str = "") -> str:
    """Return the hex digest of `header` followed by the file's bytes."""
    import hashlib  # noqa: PLC0415 (slow to import, and only binary files and those in Git LFS need it)

    with open(path, "rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.new(algorithm, header.encode())).hexdigest()
