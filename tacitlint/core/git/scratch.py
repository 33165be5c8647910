"""A scratch index, on which staging and committing can be tried without changing the repository."""

import os
import shutil
from collections.abc import Sequence

from tacitlint.core.git.repository import Git, as_fields


class ScratchGit(Git):
    """A repository with its own copy of the index. It runs no hook or filter, and writes nothing under `.git`."""

    def __init__(self, root: str, folder: str) -> None:
        """Copy the index of the repository at `root` into `folder`, where any new objects are written too."""
        self._real = Git(root)
        self._folder = folder
        objects = os.path.join(folder, "objects")
        os.makedirs(objects)
        index = os.path.join(folder, "index")
        real_index = self._real.path("index")
        if os.path.exists(real_index):
            # Keep the modification time, which git uses to tell which entries of the index may be stale.
            shutil.copy2(real_index, index)
        real_objects = self._real.path("objects").replace("\\", "/")  # in quotes, a backslash is an escape
        env = {
            "GIT_INDEX_FILE": index,
            "GIT_OBJECT_DIRECTORY": objects,
            # Existing objects are still read from the repository. The quotes are for a colon in the path,
            # which would otherwise separate two paths.
            "GIT_ALTERNATE_OBJECT_DIRECTORIES": f'"{real_objects}"',
            # The messages of bots are not checked. That keeps a simulated push from checking the message of a
            # simulated commit, which has been checked already and may be known only in part.
            "GIT_AUTHOR_NAME": "tacitlint[bot]",
        }
        without_programs = self._real.without_user_programs()
        super().__init__(root, without_programs.env | env, without_programs._settings)

    def stage_only(self, directory: str, pathspecs: Sequence[str], base: str) -> str:
        """Stage the tracked files that match `pathspecs`, and return the tree of `base` with only them changed.

        This is what `git commit PATH` does: other staged changes stay staged, and are not committed.
        `pathspecs` are relative to `directory`.
        """
        paths = self._tracked_paths_matching(directory, pathspecs, base)
        _stage(self, paths)
        # To leave the other staged changes out, build the tree in a second index that starts as `base`.
        index_file = os.path.join(self._folder, "second-index")
        second_index = Git(self.root, self.env | {"GIT_INDEX_FILE": index_file}, self._settings)
        second_index._run("read-tree", base)
        _stage(second_index, paths)
        return second_index.write_tree()

    def _tracked_paths_matching(self, directory: str, pathspecs: Sequence[str], base: str) -> list[str]:
        """Return the files in the index or in `base` that match `pathspecs`, as paths from the root.

        Files that a sparse checkout leaves out are skipped. Raise UserError if a pathspec matches nothing.
        """
        # `--with-tree` adds the files that are in `base` but no longer in the index, as after `git rm`.
        command = ("ls-files", "-z", "-t", "--full-name", "--error-unmatch", f"--with-tree={base}")
        entries = self._fields("-C", directory, *command, "--", *pathspecs)
        # `-t` puts a letter and a space before each path. `S` marks a file that a sparse checkout leaves out.
        return [entry[2:] for entry in entries if not entry.startswith("S")]

    def staged_without_filter(self, base: str, commit: str) -> list[str]:
        """Return the files that changed from `base` to `commit`, and that missed their git filter.

        A `ScratchGit` runs no filter, so the real commit will hold other content for these files, such as a
        Git LFS pointer. A file with the same blob in the real index is left out: git filtered it when it was
        staged there.
        """
        blob_by_path = {entry.path: entry.after for entry in self.diff(base, commit) if entry.after}
        paths_with_filter = list(self._filter_by_path(blob_by_path))
        if not paths_with_filter:
            return []
        # `:0:<path>` is git's name for a file in the index.
        real_blobs = self._real.blob_ids([f":0:{path}" for path in paths_with_filter])
        return [path for path in paths_with_filter if blob_by_path[path] != real_blobs.get(f":0:{path}")]


def _stage(git: Git, paths: Sequence[str]) -> None:
    """Make the index of `git` match the disk for `paths`, whether they were added, changed or deleted."""
    git._run("update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin=as_fields(paths))
