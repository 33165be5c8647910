"""A scratch index, on which staging and committing can be tried without changing the repository."""

import os
import shutil
from collections.abc import Sequence

from tacitlint.core.git.repository import Git, as_fields


class ScratchGit(Git):
    """A repository with its own copy of the index. It runs no hook or filter, and writes nothing under `.git`."""

    def __init__(self, root: str, folder: str) -> None:
        """The copy of the index and any new objects are written to `folder`."""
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
            # A message is judged before its commit is tried here, and may be known only in part. As a bot's, it
            # is not judged again when a push is tried.
            "GIT_AUTHOR_NAME": "tacitlint[bot]",
        }
        harmless = self._real.without_user_programs()
        super().__init__(root, harmless.env | env, harmless._settings)

    def stage_only(self, directory: str, pathspecs: Sequence[str], base: str) -> str:
        """Stage some tracked files, and return a tree that differs from `base` only in those.

        This is what `git commit PATH` does: whatever else is staged stays so, and is not committed.
        `pathspecs` are relative to `directory`.
        """
        listing = ("ls-files", "-z", "-t", "--full-name", "--error-unmatch", f"--with-tree={base}")
        entries = self._fields("-C", directory, *listing, "--", *pathspecs)
        # `-t` puts a letter and a space before each path. `S` marks a file that a sparse checkout leaves out.
        paths = [entry[2:] for entry in entries if not entry.startswith("S")]
        # The tree is built in a second index that starts as `base`. The files are staged in both indexes.
        second_index = os.path.join(self._folder, "second-index")
        partial = Git(self.root, self.env | {"GIT_INDEX_FILE": second_index}, self._settings)
        partial._run("read-tree", base)
        for git in (self, partial):
            git._run(
                "update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin=as_fields(paths)
            )
        return partial.write_tree()

    def staged_without_filter(self, base: str, commit: str) -> list[str]:
        """Return the files that changed from `base` to `commit`, and that git would have passed through a filter.

        No filter runs here, so the real commit will hold something else for them, such as a Git LFS pointer.
        A file that is the same in the real index is left out: it was staged there, and so was filtered.
        """
        blob_by_path = {entry.path: entry.after for entry in self.diff(base, commit) if entry.after}
        filtered = self._filter_by_path(blob_by_path)
        if not filtered:
            return []
        really_staged = self._real.blob_ids([f":0:{path}" for path in filtered])  # `:0:` stands for the index
        return [path for path in filtered if blob_by_path[path] != really_staged.get(f":0:{path}")]
