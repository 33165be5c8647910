"""One lesson as it stands in a file: its lines, its marker, and its text without the markup around it.

The marker is the `[hits: 3, id: kafka-lists]` at the end of one of its lines.
"""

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
        """The title closest to the lesson: the innermost lead-in, or else the heading."""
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
        if self.marker.id or has_code_block:  # a lesson with an id or with code is real, whatever its prose
            return False
        # In a lesson with labels such as "Mistake:", the body is what follows them. The unlabelled start is
        # its title, and a NOTE is bookkeeping such as "Date:".
        parts = fields.split(self.text)
        if parts and parts[0].role == fields.NO_ROLE:
            parts = parts[1:]
        body = [field.text for field in parts if field.role != fields.NOTE]
        if not body:  # with no such labels, judge the lines under the title, or the title if it stands alone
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
    """Return the number of the line for a new marker: the first line of prose that ends outside a code span.

    A code span may run over several lines, and a marker inside it would become part of the code.
    """
    prose_lines = [
        number
        for number in range(start, end)
        if number not in document.fenced_lines and document.lines[number].strip()
    ]
    if not prose_lines:  # the lesson is only a block of code
        return start
    for number in prose_lines:
        text_so_far = "\n".join(document.lines[prose_lines[0] : number + 1])
        has_open_code_span = "`" in fields.CODE_SPAN.sub("", text_so_far)
        if not has_open_code_span:
            return number
    return prose_lines[0]  # the open backtick was never closed, so it is plain text and starts no code span


def _plain_text(document: Document, start: int, end: int, shape: Shape) -> str:
    """Return the lines without markers, the item's bullet or the `#` of headings. Code stays as it is."""
    lines = []
    for number in range(start, end):
        line = document.lines[number]
        if number not in document.fenced_lines:
            line = marker.remove(line).rstrip()
            line = marker.unescape(line)  # text that only looks like a marker is written `\[hits: 2]`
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
    names_a_field = fields.role_of_title(title) != fields.NO_ROLE
    return f"{title.rstrip(':：')}:" if names_a_field else title


def _without_bullet(lines: list[str]) -> list[str]:
    """Return a list item's lines without the bullet, and without the indentation under it."""
    # BULLET needs a space after the bullet. A line that held only a marker has been stripped to "-".
    bullet = BULLET.match(f"{lines[0]} ")
    if bullet is None:
        return lines
    first_line = lines[0][bullet.end() :]
    other_lines = [re.sub(r"^\t", "    ", line) for line in lines[1:]]
    bullet_width = len(bullet.group().expandtabs(4))
    return [first_line, *_unindent(other_lines, max_spaces=bullet_width)]


def _unindent(lines: list[str], max_spaces: int) -> list[str]:
    """Remove the indentation that all the indented lines share, but no more than `max_spaces`.

    Unlike in `textwrap.dedent`, a line with no indentation does not keep the other lines from moving left.
    """
    indented_lines = [line for line in lines if line.startswith(" ") and line.strip()]
    indents = [len(line) - len(line.lstrip(" ")) for line in indented_lines]
    margin = min([max_spaces, *indents])
    spaces_up_to_margin = rf"^ {{0,{margin}}}"
    return [re.sub(spaces_up_to_margin, "", line) for line in lines]
