"""Markdown as lessons files use it: parsing a file into blocks, and writing a text as a list item.

A marker is the `[hits: 3, id: kafka-lists]` at the end of a line of a lesson.
"""

import re
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode as Node

from tacitlint.core import front_matter
from tacitlint.core.errors import UserError
from tacitlint.core.files import split_lines
from tacitlint.papercuts import marker

LIST_TYPES = ("bullet_list", "ordered_list")
CODE_TYPES = ("fence", "code_block")
BULLET = re.compile(r"[ \t]*(?:[-*+]|\d+[.)])[ \t]+")  # such as "- " or "  2. "
# A title that only introduces an example, such as "**Bad:**".
EXAMPLE_TITLE = re.compile(
    r"\W*(?:(?:bad|good|wrong|right|(?:in)?correct)(?: examples?)?|examples?|正[确確]|反例|正例)\W*",
    re.IGNORECASE,
)

_PARSER = MarkdownIt("commonmark").enable("table")
_NONSTANDARD_BULLET = re.compile(
    r"""
    ^(?P<indent>[ \t]*)
    (?: [•◦▪‣●○·・–—－＊] [ \t\u00a0\u3000]*   # as pasted from a word processor
      | [-*+] [\u00a0\u3000]                   # with a space that markdown does not take for one
    )
    (?=[^\s–—])                                # text follows, so it is not a line of dashes
    """,
    re.VERBOSE,
)
# A heading whose `#` is followed by a no-break or a full-width space.
_HEADING_WITH_ODD_SPACE = re.compile(r"^(?P<hashes>#{1,6})[\u00a0\u3000]")
_CONFLICT_MARKER = re.compile(r"(<{7}|>{7}) ")
_OPENS_A_BLOCK = re.compile(r"(?!\*\*)(?:```|~~~|[-*+>#<|]|\d+[.)])")  # `**` is only bold


class Extent(NamedTuple):
    """A range of lines. They count from 0, and `end` is exclusive."""

    start: int
    end: int


def extent(node: Node) -> Extent:
    """Return the lines that a node covers, or an empty range if the parser gave it no position."""
    return Extent(*node.map) if node.map else Extent(0, 0)


def parse(text: str) -> tuple[list[str], list[Node]]:
    """Return a file's lines and its top-level blocks.

    In the lines, the front matter is blanked, and bullets such as "•" are replaced by "- ". Raise UserError
    if the file is not UTF-8, or has a merge conflict.
    """
    lines = _body_lines(text)
    # A first parse only finds the code fences, in which nothing may be replaced.
    fenced = _fenced_lines(_PARSER.parse("\n".join(lines)))
    for number, line in enumerate(lines):
        if number in fenced:
            continue
        if _CONFLICT_MARKER.match(line):
            raise UserError(f"line {number + 1}: an unresolved merge conflict. Resolve it")
        with_plain_bullet = _NONSTANDARD_BULLET.sub(r"\g<indent>- ", line)
        lines[number] = _HEADING_WITH_ODD_SPACE.sub(r"\g<hashes> ", with_plain_bullet)
    return lines, Node(_PARSER.parse("\n".join(lines) + "\n")).children


def _body_lines(text: str) -> list[str]:
    """Return a file's lines, without line endings. Raise UserError if the file is not UTF-8.

    Lines of front matter are blanked, not dropped, to keep the line numbers.
    """
    text = text.removeprefix("\ufeff")  # a byte order mark
    if "\0" in text:
        raise UserError("line 1: the file has NUL bytes. Save it as UTF-8")
    if surrogate := re.search("[\ud800-\udfff]", text):  # how a byte that is not UTF-8 was decoded
        line = text.count("\n", 0, surrogate.start()) + 1
        raise UserError(f"line {line} is not UTF-8. Save the file as UTF-8")
    header, body = front_matter.split(text)
    return ["" for _ in split_lines(header)] + [line.rstrip("\r\n") for line in split_lines(body)]


def _fenced_lines(tokens: list[Token]) -> set[int]:
    """Return the numbers of the lines in code fences, the fences themselves included."""
    numbers: set[int] = set()
    for token in tokens:
        if token.type == "fence" and token.map:
            start, end = token.map
            numbers.update(range(start, end))
    return numbers


class Document:
    """A parsed file, which knows where its markers are."""

    def __init__(self, text: str) -> None:
        self.lines, self.blocks = parse(text)
        self.fenced_lines = _fenced_lines([token for block in self.blocks for token in block.to_tokens()])

    def text(self, block: Node) -> str:
        start, end = extent(block)
        return "\n".join(self.lines[start:end]).strip()

    def line_has_marker(self, number: int) -> bool:
        return number not in self.fenced_lines and marker.PATTERN.search(self.lines[number]) is not None

    def marker_lines(self, start: int, end: int) -> list[int]:
        """Return the numbers of the lines in a range that end in a marker."""
        return [number for number in range(start, min(end, len(self.lines))) if self.line_has_marker(number)]

    def has_marker(self, block: Node) -> bool:
        return bool(self.marker_lines(*extent(block)))


def as_item(text: str, item_marker: marker.Marker, bullet: str = "- ") -> str:
    """Return `text` as one list item, with the marker at the end of the first line. `text` must not be blank."""
    text = text.strip().replace("\0", "\ufffd")  # `parse` would refuse a file with a NUL
    lines = [line.rstrip() for line in split_lines(text)]
    if _OPENS_A_BLOCK.match(lines[0]):  # such as a fence, a quotation or a list
        lines.insert(0, "")  # a marker would be lost inside that block, so it gets a line to itself
    # Parse the item to find its code fences. Use "- ", since an indented `bullet` could be parsed as code.
    unescaped_item = _join_as_item(lines, item_marker, bullet="- ")
    fenced = _fenced_lines(_PARSER.parse(unescaped_item))
    # Outside the fences, escape any text that would be read as a marker.
    escaped_lines = [line if number in fenced else marker.escape(line) for number, line in enumerate(lines)]
    return _join_as_item(escaped_lines, item_marker, bullet)


def _join_as_item(lines: list[str], item_marker: marker.Marker, bullet: str) -> str:
    """Return the first line between the bullet and the marker, with the other lines indented below it."""
    first, *rest = lines
    indent = " " * len(bullet.expandtabs(4))
    item = [bullet + f"{first} {item_marker}".lstrip()]
    item += [(indent + line).rstrip() for line in rest]
    return "\n".join(item) + "\n"
