"""Recognise moved files, where git cannot: in the working tree, and past its limit on the number of renames.

The "origin" of a moved file is the deleted file that it came from.
"""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Sequence

from tacitlint.core.change import FileChange
from tacitlint.core.stand_ins import is_stand_in

_MIN_SIMILARITY = 0.5  # as in git
# A line is "rare" if at most this many deleted files have it. Looking up only rare lines keeps the search linear.
_MAX_FILES_WITH_LINE = 20


def join(files: Sequence[FileChange]) -> list[FileChange]:
    """Return the changes, with each deleted file and the added file that is most like it joined into one move."""
    deleted = _DeletedFiles(
        {file.path: file.before for file in files if file.before is not None and file.after is None}
    )
    added = {file.path: file.after for file in files if file.before is None and file.after is not None}
    moves = {}  # by the new path
    # Pair the exact copies first, so that a merely similar file cannot take the origin of an exact copy.
    for find_origin in (deleted.find_unchanged, deleted.find_similar):
        for path, text in added.items():
            if path not in moves and (origin := find_origin(path, text)):
                moves[path] = FileChange(path, former_path=origin, before=deleted.take(origin), after=text)
    origins = {move.former_path for move in moves.values()}
    # Each move replaces its added file, and its deleted file is dropped.
    return [moves.get(file.path, file) for file in files if file.path not in origins]


class _DeletedFiles:
    """The deleted files that are not yet the origin of a move."""

    def __init__(self, text_by_path: dict[str, str]) -> None:
        self._text_by_path = text_by_path
        self._paths_by_name_and_text: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._paths_by_line: dict[str, list[str]] = defaultdict(list)
        for path, text in text_by_path.items():
            self._paths_by_name_and_text[posixpath.basename(path), text].append(path)
            for line in _distinct_lines(text):
                self._paths_by_line[line].append(path)

    def take(self, path: str) -> str:
        """Return a deleted file's text, and leave the file out of later searches."""
        return self._text_by_path.pop(path)

    def find_unchanged(self, path: str, text: str) -> str | None:
        """Return the path of a deleted file with this text and the same file name, in any folder, or None.

        No path is returned twice.
        """
        paths = self._paths_by_name_and_text.get((posixpath.basename(path), text))
        return paths.pop() if paths else None

    def find_similar(self, _path: str, text: str) -> str | None:
        """Return the path of the deleted file that shares the most rare lines with `text`, if it is similar enough.

        `_path` is there only so that `join` can call this as it calls `find_unchanged`.
        """
        if not self._text_by_path:  # saves splitting the text
            return None
        lines = _distinct_lines(text)
        origin = self._sharing_most_rare_lines(lines)
        if origin is None:
            return None
        origin_lines = _distinct_lines(self._text_by_path[origin])
        similarity = len(lines & origin_lines) / max(len(lines), len(origin_lines))
        return origin if similarity >= _MIN_SIMILARITY else None

    def _sharing_most_rare_lines(self, lines: set[str]) -> str | None:
        """Return the path of the deleted file that shares the most rare lines with `lines`, or None if none does."""
        count_by_path: Counter[str] = Counter()
        for line in lines:
            paths = self._paths_by_line.get(line, [])
            is_rare = len(paths) <= _MAX_FILES_WITH_LINE
            if is_rare:
                count_by_path.update(path for path in paths if path in self._text_by_path)  # not yet taken
        # The paths are sorted so that a tie ends the same way in every run.
        return max(sorted(count_by_path), key=count_by_path.__getitem__, default=None)


def _distinct_lines(text: str) -> set[str]:
    """Return a text's lines that are not blank, stripped."""
    if is_stand_in(text):  # it has no usable text, as for a binary or very large file
        return set()
    return {line.strip() for line in text.split("\n")} - {""}
