"""What every gate hands to the engine."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol


class FileChange(NamedTuple):
    """One file. `before` is None if it is added, and `after` is None if it is deleted."""

    path: str
    former_path: str
    before: str | None
    after: str | None


class Tree(Protocol):
    """All the files of a repository at one moment."""

    def paths(self) -> Sequence[str]: ...

    def mentioning(self, words: Iterable[str], wanted: Callable[[str], bool]) -> Mapping[str, str]:
        """The text of at least every file that holds one of the words, and whose suffix is `wanted`."""


class TextTree:
    """A tree that is given in full, as in a check's example."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts = texts

    def paths(self) -> Sequence[str]:
        return list(self._texts)

    def mentioning(self, words: Iterable[str], wanted: Callable[[str], bool]) -> Mapping[str, str]:
        return self._texts


class Change(NamedTuple):
    """`tree` is the repository afterwards. A single edit has none: more edits may follow."""

    files: Sequence[FileChange]
    tree: Tree | None = None
