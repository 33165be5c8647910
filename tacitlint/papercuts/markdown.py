"""Find the lessons in a markdown file, in the shapes that people write them."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode as Node

from tacitlint.core import front_matter
from tacitlint.core.errors import UserError
from tacitlint.core.files import split_lines
from tacitlint.papercuts import fields, marker

_PARSER = MarkdownIt("commonmark").enable("table")
_LISTS = ("bullet_list", "ordered_list")
_CODE = ("fence", "code_block")
_OTHER_BULLET = re.compile(r"^([ \t]*)(?:[•◦▪‣●○·・–—－＊][ \t\u00a0\u3000]*|[-*+][\u00a0\u3000])(?=[^\s–—])")
BULLET = re.compile(r"[ \t]*(?:[-*+]|\d+[.)])[ \t]+")
_TEMPLATE_TITLE = re.compile(
    r"\W*(?:how to (?:add|use this|write)\b.*|(?:entry |lesson )?(?:template|format)|(?:table of )?contents"
    r"|.*YYYY-MM.*|(?:记录|記錄)?(?:模板|格式)|目录)\W*",
    re.IGNORECASE,
)
_ENTRY_TITLE = re.compile(r"\W*(?:\d{4}[-/]\d\d|(?:L|Lesson)[- #]?\d+|Lesson\s*[:—–-])", re.IGNORECASE)
EXAMPLE_TITLE = re.compile(
    r"\W*(?:bad|good|wrong|right|(?:in)?correct|examples?|正[确確]|反例|正例)\W*", re.IGNORECASE
)
_PLACEHOLDER = re.compile(
    r"\W*|[_*]?[(\[<（][^()\[\]<>]*[)\]>）][_*]?|\W*(?:none|tbd|todo|n/a)(?: yet)?\W*", re.IGNORECASE
)
_ASIDE = re.compile(r"([_*])[^_*].*\1", re.DOTALL)
_SENTENCE_LENGTH = 6  # in words or ideographs: a table with shorter cells is reference data


class Lesson(NamedTuple):
    """Lines count from 0, and `end` is exclusive."""

    text: str
    start: int
    end: int
    marker: marker.Marker
    marker_line: int  # where the marker is, or would go
    context: str = ""  # the heading and the lead-in that it stands under
    shape: str = "item"  # or "section", "row"


@dataclass
class _Section:
    title: str = ""
    level: int = 0
    line: int | None = None
    blocks: list[Node] = field(default_factory=list)


def lessons(text: str) -> list[Lesson]:
    return list(_Reader(text).lessons())


def parse(text: str) -> tuple[list[str], list[Node]]:
    """Return a file's lines, with the front matter blank and every bullet plain, and its top-level blocks."""
    clean = text.removeprefix("\ufeff").encode("utf-8", "surrogateescape").decode("utf-8", "replace")
    if "\0" in clean:
        raise UserError("line 1: the file has NUL bytes. Save it as UTF-8")
    header = len(split_lines(front_matter.split(clean)[0]))
    lines = [line.rstrip("\r\n") for line in split_lines(clean)]
    lines[:header] = [""] * header
    code = _code_lines(_PARSER.parse("\n".join(lines)))
    for number, line in enumerate(lines):
        if number not in code:
            lines[number] = _OTHER_BULLET.sub(r"\1- ", line)
            if re.match(r"(<{7}|>{7}) ", line):
                raise UserError(f"line {number + 1}: an unresolved merge conflict. Resolve it")
    return lines, Node(_PARSER.parse("\n".join(lines) + "\n")).children


class _Reader:
    def __init__(self, text: str) -> None:
        self.lines, self.blocks = parse(text)
        self.code = _code_lines([token for block in self.blocks for token in block.to_tokens()])

    def lessons(self) -> Iterator[Lesson]:
        template_level = None
        for section in self._sections():
            if template_level is not None and section.level <= template_level:
                template_level = None
            is_marked = any(self._marked(*extent(block)) for block in section.blocks)
            if _TEMPLATE_TITLE.fullmatch(section.title) and not is_marked:
                template_level = section.level
            elif template_level is None or is_marked or _ENTRY_TITLE.match(section.title):
                yield from (
                    found
                    for found in self._in_section(section)
                    if found.marker.id or not _is_empty(found.text)
                )

    def _sections(self) -> list[_Section]:
        sections = [_Section()]
        for block in self.blocks:
            current = sections[-1]
            if block.type == "heading" and not (block.markup == "-" and self._marked(*extent(block))):
                title, level = block.children[0].content, int(block.tag[1])
                role = fields.role_of_title(title)
                # "Rules" right under a topic's heading starts a list of lessons, and is no field of one.
                in_entry = bool(current.blocks or _ENTRY_TITLE.match(current.title))
                is_part = in_entry if role == fields.RULE else bool(role or EXAMPLE_TITLE.fullmatch(title))
                if not (is_part and 1 < current.level < level):
                    sections.append(_Section(title, level, extent(block)[0]))
                    continue
            is_aside = block.type == "paragraph" and _ASIDE.fullmatch(self._text(block))
            if block.type not in ("hr", "html_block") and not is_aside:
                current.blocks.append(block)
        return sections

    def _in_section(self, section: _Section) -> Iterator[Lesson]:
        blocks = section.blocks
        parts = [part for block in blocks for part in (block.children if block.type in _LISTS else [block])]
        roles = [fields.leading_role(self._text(part)) for part in parts]
        marked = [part for part in parts if self._marked(*extent(part))]
        title_is_marked = section.line is not None and self._marked(section.line, section.line + 1)
        if not parts and not title_is_marked:
            return
        labelled = [(part, role) for part, role in zip(parts, roles, strict=True) if role]
        openers = [part for part, role in labelled if role == labelled[0][1] != fields.RULE]
        if len(openers) > 1 and sum(role == fields.RULE for role in roles) >= len(openers):
            ends = [*(extent(part)[0] for part in openers[1:]), extent(parts[-1])[1]]
            for opener, end in zip(openers, ends, strict=True):  # several Mistake and Rule groups
                yield self._lesson(extent(opener)[0], end, section.title, "section")
            return
        has_fields = len(set(roles) - {""}) > 1 or any(b.type == "heading" for b in blocks)
        has_items = any(block.type in (*_LISTS, "table") for block in blocks)
        is_told = (
            bool(blocks)
            and blocks[0].type == "paragraph"
            and (bool(roles[0]) or bool(_ENTRY_TITLE.match(section.title)))
        )
        is_one = has_fields or (section.level > 1 and (is_told or not has_items))
        if title_is_marked or (is_one and len(marked) < 2 and (has_fields or not has_items or not marked)):
            start = extent(parts[0])[0] if section.line is None else section.line
            yield self._lesson(start, extent(parts[-1])[1] if parts else start + 1, "", "section")
        else:
            yield from self._each_block(section)

    def _each_block(self, section: _Section) -> Iterator[Lesson]:
        context = section.title
        for index, block in enumerate(section.blocks):
            start, end = extent(block)
            following = section.blocks[index + 1 :]
            for example in following:  # a fence that is not indented still belongs to what is above it
                if example.type not in _CODE and not EXAMPLE_TITLE.fullmatch(self._text(example)):
                    break
                end = extent(example)[1]
            if block.type in _LISTS:
                yield from self._items(block, end, context)
            elif block.type == "table":
                yield from self._rows(block, context)
            elif len(marked := self._marked(start, end)) > 1:
                yield from (
                    self._lesson(a, b, context, "section")
                    for a, b in zip(marked, [*marked[1:], end], strict=True)
                )
            elif marked:
                yield self._lesson(start, end, context, "section")
            elif block.type == "paragraph" and not EXAMPLE_TITLE.fullmatch(text := self._text(block)):
                if (
                    following
                    and following[0].type in (*_LISTS, "table")
                    and text.rstrip("*_").endswith((":", "："))
                ):
                    context = f"{section.title}\n{text}"
                elif section.level > 1 or "`" in text:  # under the file's title, prose only introduces it
                    yield self._lesson(start, end, section.title, "section")

    def _items(self, block: Node, end: int, context: str) -> Iterator[Lesson]:
        for item in block.children:
            start, own_end = extent(item)
            nested = [child for child in item.children if child.type in _LISTS]
            if nested and len(self._marked(start, own_end)) > 1:
                if self._marked(start, extent(nested[0])[0]):
                    yield self._lesson(start, extent(nested[0])[0], context)
                for inner in nested:
                    yield from self._items(inner, extent(inner)[1], f"{context}\n{self.lines[start]}")
            else:
                yield self._lesson(start, end if item is block.children[-1] else own_end, context)

    def _rows(self, table: Node, context: str) -> Iterator[Lesson]:
        head, *rows = [row for part in table.children for row in part.children]
        titles = [cell.children[0].content for cell in head.children]
        cells = [[marker.remove(cell.children[0].content) for cell in row.children] for row in rows]
        names_rule = any(fields.role_of_title(title) in (fields.RULE, fields.STORY) for title in titles)
        lengths = [
            max(len(re.findall(r"[\u3400-\u9fff]|[^\s\u3400-\u9fff]+", cell)) for cell in row)
            for row in cells
        ]
        holds_lessons = names_rule or sum(lengths) >= _SENTENCE_LENGTH * len(rows)
        for row, own in zip(rows, cells, strict=True):
            line = extent(row)[0]
            if holds_lessons or self._marked(line, line + 1):
                text = "\n".join(f"{title}: {cell}" for title, cell in zip(titles, own, strict=True) if cell)
                yield self._lesson(line, line + 1, context, "row")._replace(text=text)

    def _marked(self, start: int, end: int) -> list[int]:
        numbers = range(start, min(end, len(self.lines)))
        return [n for n in numbers if n not in self.code and marker.PATTERN.search(self.lines[n])]

    def _text(self, block: Node) -> str:
        return "\n".join(self.lines[slice(*extent(block))]).strip()

    def _lesson(self, start: int, end: int, context: str, shape: str = "item") -> Lesson:
        end = min(end, len(self.lines))
        while end > start + 1 and self.lines[end - 1].rstrip() in ("", "---"):
            end -= 1
        prose = [n for n in range(start, end) if n not in self.code and self.lines[n].strip()]
        marked = self._marked(start, end)
        # A marker must not land inside a code span that runs over the end of the line.
        closed = (
            n for n in prose if "`" not in fields.CODE_SPAN.sub("", "\n".join(self.lines[prose[0] : n + 1]))
        )
        line = marked[0] if marked else next(closed, prose[0] if prose else start)
        try:
            own = marker.read(self.lines[line]) if marked else marker.Marker()
        except UserError as error:
            raise UserError(f"line {line + 1}: {error}") from error
        lines = [self.lines[n] if n in self.code else _plain(self.lines[n], shape) for n in range(start, end)]
        if shape == "item" and (bullet := BULLET.match(f"{lines[0]} ")):
            indent = len(bullet[0].expandtabs(4))
            rest = [re.sub(r"^\t", "    ", line) for line in lines[1:]]
            margin = min(
                [indent, *(len(line) - len(line.lstrip(" ")) or indent for line in rest if line.strip())]
            )
            lines = [lines[0][bullet.end() :], *(re.sub(rf"^ {{0,{margin}}}", "", line) for line in rest)]
        return Lesson(textwrap.dedent("\n".join(lines)).strip(), start, end, own, line, context, shape)


def _plain(line: str, shape: str) -> str:
    """A line of prose without its marker, and with a heading made a title or a label."""
    line = marker.unescape(marker.remove(line).rstrip())
    if shape == "section" and (heading := re.fullmatch(r"#{1,6}[ \t]+(.*)", line)):
        return f"{heading[1].rstrip(':：')}:" if fields.role_of_title(heading[1]) else heading[1]
    return line


def _code_lines(tokens: list[Token]) -> set[int]:
    return {line for token in tokens if token.type == "fence" for line in range(*token.map or (0,))}


def extent(node: Node) -> tuple[int, int]:
    return node.map or (0, 0)


def _is_empty(text: str) -> bool:
    """A placeholder, or a title with only placeholders under it."""
    parts = [part.text for part in fields.split(text) if part.role not in ("", fields.NOTE)]
    body = parts or [line for line in text.split("\n")[1:] if line.strip()] or [text]
    if text.startswith(("```", "~~~")) or "```" in text:
        return False
    return all(_PLACEHOLDER.fullmatch(part) for part in body)


def as_item(text: str, own: marker.Marker, bullet: str = "- ") -> str:
    """Any text as one list item that carries the marker."""
    lines = [line.rstrip() for line in split_lines(text.strip().replace("\0", "\ufffd"))]
    if re.match(r"```|~~~|[-*+>#<|]|\d+[.)]", lines[0]) and not lines[0].startswith("**"):
        lines.insert(0, "")  # it would open a block of its own, so the marker gets the first line
    code = _code_lines(_PARSER.parse("- x" + "\n  ".join(lines)))
    lines = [line if number in code else marker.escape(line) for number, line in enumerate(lines)]
    indent = " " * len(bullet.expandtabs(4))
    first = bullet + f"{lines[0]} {own}".lstrip()
    return "\n".join([first, *((indent + line).rstrip() for line in lines[1:])]) + "\n"
