"""Changing the lessons in one file, while every other byte of it stays.

A marker is the `[hits: 3, id: kafka-lists]` at the end of a line of a lesson.
"""

from collections.abc import Iterable

from tacitlint.core import files, front_matter
from tacitlint.papercuts import markdown, marker
from tacitlint.papercuts.lesson import Shape, WrittenLesson
from tacitlint.papercuts.marker import Marker


class LessonFileEdit:
    """The changes to one file, which `save` writes. Lessons keep their line numbers until then."""

    def __init__(self, root: str, name: str) -> None:
        self._path = files.safe_path(root, name)
        data = files.read_bytes(self._path) or b""
        self._bom, text = files.split_bom(files.decode(data, name))
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._lines = files.split_lines(text)  # a line may be replaced by "", or by several lines
        self._placeholder = ""

    def set_marker(self, lesson: WrittenLesson, new_marker: Marker) -> None:
        line = self._lines[lesson.marker_line]
        self._lines[lesson.marker_line] = marker.place(line, new_marker, in_table=lesson.shape is Shape.ROW)

    def rewrite(self, lesson: WrittenLesson, text: str, new_marker: Marker) -> None:
        """Give a list item a new text and marker. Its bullet stays, or becomes "- " if it is not markdown."""
        old_bullet = markdown.BULLET.match(self._lines[lesson.start])
        bullet = old_bullet.group() if old_bullet else "- "  # BULLET does not match "•", for example
        item = markdown.as_item(text, new_marker, bullet)
        self.delete([lesson])
        self._lines[lesson.start] = item.replace("\n", self._newline)

    def delete(self, lessons: Iterable[WrittenLesson]) -> None:
        for lesson in lessons:
            for number in range(lesson.start, lesson.end):
                self._lines[number] = ""

    def keep_file(self, comment: str) -> None:
        """Have `save` leave this comment in a file that it would otherwise delete."""
        self._placeholder = f"<!-- {comment} -->{self._newline}"

    def save(self) -> None:
        """Write the file. If nothing is left but its front matter, delete it, unless `keep_file` was called."""
        text = "".join(self._lines)
        _header, body = front_matter.split(text)
        if body.strip():
            files.write_text(self._path, self._bom + text)
        elif self._placeholder:
            files.write_text(self._path, self._bom + text + self._placeholder)
        else:
            files.remove(self._path)
