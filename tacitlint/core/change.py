"""A change to files, which is what every gate hands to the engine."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol


class FileChange(NamedTuple):
    """The change to one file. `before` is None if it is added, and `after` is None if it is deleted."""

    path: str
    former_path: str  # the same as `path`, unless the file is moved
    before: str | None
    after: str | None

    @property
    def arrives_at_path(self) -> bool:
        """True if the file is added or moved."""
        return self.before is None or self.former_path != self.path

    @property
    def leaves_former_path(self) -> bool:
        """True if the file is deleted or moved."""
        return self.after is None or self.former_path != self.path


class Tree(Protocol):
    """All the files of a repository at one moment."""

    def paths(self) -> Sequence[str]: ...

    def mentioning(self, words: Iterable[str], wanted: Callable[[str], bool]) -> Mapping[str, str]:
        """Return the text of each file that contains one of `words` and whose suffix `wanted` accepts.

        The keys are paths. The result may hold other files too.
        """


class TextTree:
    """A tree whose texts are all given, as in a check's example."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts = texts

    def paths(self) -> Sequence[str]:
        return list(self._texts)

    def mentioning(self, words: Iterable[str], wanted: Callable[[str], bool]) -> Mapping[str, str]:
        """Return all the texts unfiltered, which `Tree.mentioning` allows."""
        return self._texts


class Change(NamedTuple):
    """The changed files, and in `tree` all the files of the repository after the change.

    An agent's single edit has no `tree`: more edits may follow, so it cannot be judged as a whole change.
    """

    files: Sequence[FileChange]
    tree: Tree | None = None

    @property
    def is_whole(self) -> bool:
        """True for a commit, a push or a turn. False for a single edit."""
        return self.tree is not None
