"""A few files, indexed so that each of the many paths that a glob may give is quick to look up."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePath


def location(path: str) -> str:
    """Return a path with the links among its folders resolved. If it is a link itself, it stays one."""
    folder, name = os.path.split(path)
    return os.path.normpath(os.path.join(os.path.realpath(folder), name))


class FileSet:
    def __init__(self, files: Iterable[str]) -> None:
        """Each of `files` is a `location`."""
        self.files = list(files)
        self._at: dict[str, list[str]] = defaultdict(list)
        self._below: dict[str, list[str]] = defaultdict(list)
        for file in self.files:
            for place in {file, os.path.realpath(file)}:
                self._at[place].append(file)
            for folder in PurePath(file).parents:
                self._below[str(folder)].append(file)

    def at(self, path: str) -> list[str]:
        """Return the files that are at a path, or are links to it."""
        return self._at.get(path, [])

    def below(self, folder: str) -> list[str]:
        """Return the files in a folder, at any depth."""
        return self._below.get(folder, [])
