"""A few files, indexed so that each of the many paths that a glob may give is quick to look up."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePath


def location(path: str) -> str:
    """Return a path with the symbolic links in its folder part resolved. The last part is never resolved."""
    folder, name = os.path.split(path)
    return os.path.normpath(os.path.join(os.path.realpath(folder), name))


class FileSet:
    def __init__(self, files: Iterable[str]) -> None:
        """Index `files`, which are paths as the function `location` returns them."""
        self.files = list(files)
        self._files_by_path: dict[str, list[str]] = defaultdict(list)
        self._files_by_folder: dict[str, list[str]] = defaultdict(list)
        for file in self.files:
            for path in {file, os.path.realpath(file)}:  # a symbolic link is also found by its target
                self._files_by_path[path].append(file)
            for folder in PurePath(file).parents:
                self._files_by_folder[str(folder)].append(file)

    def at(self, path: str) -> list[str]:
        """Return the files that are at a path, or are links to it."""
        return self._files_by_path.get(path, [])

    def below(self, folder: str) -> list[str]:
        """Return the files in a folder, at any depth."""
        return self._files_by_folder.get(folder, [])
