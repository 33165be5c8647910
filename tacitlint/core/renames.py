"""Recognise moved files, where git cannot: in the working tree, and past its limit on the number of renames."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Sequence

from tacitlint.core.change import FileChange
from tacitlint.core.stand_ins import is_stand_in

_MIN_SIMILARITY = 0.5  # as in git
# A line that more deleted files share is too common to point to one of them. This keeps the search linear.
_MAX_FILES_WITH_LINE = 20


def join(files: Sequence[FileChange]) -> list[FileChange]:
    """Return the changes, with each deleted file and the added file that is most like it joined into one move."""
    deleted = _DeletedFiles(
        {file.path: file.before for file in files if file.before is not None and file.after is None}
    )
    added = {file.path: file.after for file in files if file.before is None and file.after is not None}
    moves = {}  # by the new path
    # Unchanged files go first, so that a file which is merely similar cannot take their origin.
    for find_origin in (deleted.find_unchanged, deleted.find_similar):
        for path, text in added.items():
            if path not in moves and (origin := find_origin(path, text)):
                moves[path] = FileChange(path, former_path=origin, before=deleted.take(origin), after=text)
    origins = {move.former_path for move in moves.values()}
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
        """Return a deleted file with the same text and, in whatever folder, the same name. Each is found once."""
        paths = self._paths_by_name_and_text.get((posixpath.basename(path), text))
        return paths.pop() if paths else None

    def find_similar(self, _path: str, text: str) -> str | None:
        """Return the deleted file that shares the most rare lines with `text`, if the two are alike enough.

        `_path` is there only so that `join` can call this as it calls `find_unchanged`.
        """
        if not self._text_by_path:  # saves splitting the text
            return None
        lines = _distinct_lines(text)
        shared_rare_lines: Counter[str] = Counter()
        for line in lines:
            paths = self._paths_by_line.get(line, [])
            if len(paths) <= _MAX_FILES_WITH_LINE:
                shared_rare_lines.update(origin for origin in paths if origin in self._text_by_path)
        if not shared_rare_lines:
            return None
        # They are sorted so that a tie ends the same way in every run.
        origin = max(sorted(shared_rare_lines), key=shared_rare_lines.__getitem__)
        origin_lines = _distinct_lines(self._text_by_path[origin])
        similarity = len(lines & origin_lines) / max(len(lines), len(origin_lines))
        return origin if similarity >= _MIN_SIMILARITY else None


def _distinct_lines(text: str) -> set[str]:
    """Return a text's lines that are not blank, stripped. A stand-in such as `BINARY` has none."""
    if is_stand_in(text):
        return set()
    return {line.strip() for line in text.split("\n")} - {""}
