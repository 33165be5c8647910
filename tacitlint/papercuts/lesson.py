"""One lesson as it stands in a file: its lines, its marker, and its text without the markup around it."""

import re
import textwrap
from enum import Enum, auto
from typing import NamedTuple

from tacitlint.core.errors import UserError
from tacitlint.papercuts import fields, marker
from tacitlint.papercuts.markdown import BULLET, Document

_HEADING = re.compile(r"#{1,6}[ \t]+(?P<title>.*)")
_PLACEHOLDER = re.compile(
    r"""
    \W*                                       # no words at all
    | [_*]? [(\[<（] [^()\[\]<>]* [)\]>）] [_*]?  # (what went wrong)
    | \W* (?:none|tbd|todo|n/a) (?:\ yet)? \W*
    """,
    re.IGNORECASE | re.VERBOSE,
)


class Shape(Enum):
    ITEM = auto()  # of a list
    PROSE = auto()  # paragraphs, or a whole section
    ROW = auto()  # of a table


class Titles(NamedTuple):
    """The lines above a lesson that it may need for its meaning."""

    heading: str = ""
    lead_ins: tuple[str, ...] = ()  # the lines that introduce its list, such as "Never:", outermost first

    @property
    def nearest(self) -> str:
        return self.lead_ins[-1] if self.lead_ins else self.heading

    def with_lead_in(self, line: str) -> "Titles":
        return Titles(self.heading, (*self.lead_ins, line))


class WrittenLesson(NamedTuple):
    """A lesson and its position in its file. Lines count from 0, and `end` is exclusive."""

    text: str
    start: int
    end: int
    marker: marker.Marker
    marker_line: int  # where the marker is, or would go
    titles: Titles
    shape: Shape

    @property
    def is_placeholder(self) -> bool:
        """True if the lesson is only filler such as "TBD" or "(what went wrong)", apart from its title and labels."""
        has_code_block = "```" in self.text or self.text.startswith("~~~")
        if self.marker.id or has_code_block:
            return False
        body = [
            field.text for field in fields.split(self.text) if field.role not in (fields.NO_ROLE, fields.NOTE)
        ]
        if not body:
            title, *rest = self.text.split("\n")
            body = [line for line in rest if line.strip()] or [title]
        return all(_PLACEHOLDER.fullmatch(part) for part in body)


def read_lesson(document: Document, start: int, end: int, titles: Titles, shape: Shape) -> WrittenLesson:
    """Return the lesson in lines `start` to `end`, without any blank lines or `---` at its end."""
    end = min(end, len(document.lines))
    while end > start + 1 and document.lines[end - 1].rstrip() in ("", "---"):
        end -= 1
    marker_lines = document.marker_lines(start, end)
    if marker_lines:
        marker_line = marker_lines[0]
        lesson_marker = _read_marker(document, marker_line)
    else:
        marker_line = _line_for_new_marker(document, start, end)
        lesson_marker = marker.Marker()
    text = _plain_text(document, start, end, shape)
    return WrittenLesson(text, start, end, lesson_marker, marker_line, titles, shape)


def _read_marker(document: Document, number: int) -> marker.Marker:
    try:
        return marker.read(document.lines[number])
    except UserError as error:
        raise UserError(f"line {number + 1}: {error}") from error


def _line_for_new_marker(document: Document, start: int, end: int) -> int:
    """Return the number of the line to put a marker on: the first line of prose that ends outside a code span."""
    prose_lines = [
        number
        for number in range(start, end)
        if number not in document.fenced_lines and document.lines[number].strip()
    ]
    if not prose_lines:
        return start
    for number in prose_lines:
        text_so_far = "\n".join(document.lines[prose_lines[0] : number + 1])
        if "`" not in fields.CODE_SPAN.sub("", text_so_far):
            return number
    return prose_lines[0]


def _plain_text(document: Document, start: int, end: int, shape: Shape) -> str:
    """Return the lines without markers, the item's bullet or the `#` of headings. Code stays as it is."""
    lines = []
    for number in range(start, end):
        line = document.lines[number]
        if number not in document.fenced_lines:
            line = marker.unescape(marker.remove(line).rstrip())
            if shape is Shape.PROSE:
                line = _without_heading_markup(line)
        lines.append(line)
    if shape is Shape.ITEM:
        lines = _without_bullet(lines)
    return textwrap.dedent("\n".join(lines)).strip()


def _without_heading_markup(line: str) -> str:
    """Turn `## Title` into `Title`, and the heading of a field, such as `### Why`, into the label `Why:`."""
    heading = _HEADING.fullmatch(line)
    if heading is None:
        return line
    title = heading["title"]
    return f"{title.rstrip(':：')}:" if fields.role_of_title(title) else title


def _without_bullet(lines: list[str]) -> list[str]:
    """Return a list item's lines without the bullet, and without the indentation under it."""
    # BULLET needs a space after the bullet. A line that held only a marker has been stripped to "-".
    bullet = BULLET.match(f"{lines[0]} ")
    if bullet is None:
        return lines
    rest = [re.sub(r"^\t", "    ", line) for line in lines[1:]]
    # Remove the bullet's width from the other lines, or their smallest indentation if that is less, as it
    # often is in hand-written lists. Lines that are not indented at all are ignored in finding the smallest.
    indents = [len(line) - len(line.lstrip(" ")) for line in rest if line.startswith(" ") and line.strip()]
    margin = min([len(bullet[0].expandtabs(4)), *indents])
    return [lines[0][bullet.end() :], *(re.sub(rf"^ {{0,{margin}}}", "", line) for line in rest)]
