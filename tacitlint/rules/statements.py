"""Split a rules file into statements: list items, paragraphs and table rows.

The split needs no model, so any clone can find a statement again from the digest in the lock.
"""

import hashlib
import json
import re
import textwrap
from dataclasses import dataclass, replace
from functools import cached_property

from markdown_it.tree import SyntaxTreeNode as Node

from tacitlint.papercuts import fields, markdown
from tacitlint.rules import wording
from tacitlint.rules.discover import RulesFile

_LISTS = ("bullet_list", "ordered_list")
_CODE = ("fence", "code_block")
_MAX_LABEL_WORDS = 4


@dataclass(frozen=True)
class Statement:
    """A rule or a description. Lines count from 1, and `end_line` is the last."""

    text: str
    file: str
    line: int
    end_line: int
    headings: tuple[str, ...] = ()
    lead_ins: tuple[str, ...] = ()  # such as "Never use:", outermost first
    folder: str = ""  # as in RulesFile
    paths: tuple[str, ...] = ()

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"

    @cached_property
    def digest(self) -> str:
        """What stays the same when the statement is moved or wrapped anew, and changes with its meaning."""
        context = [title for title in (*self.headings, *self.lead_ins) if wording.bears_on_meaning(title)]
        texts = ["".join(_without_bullets(text).split()) for text in (*context, self.text)]
        return hashlib.sha256(json.dumps([self.folder, sorted(self.paths), texts]).encode()).hexdigest()[:12]


def _without_bullets(text: str) -> str:
    return re.sub(r"(?m)^[ \t]*(?:>|(?:[-*+]|\d+[.)])[ \t])", "", text)


def read(rules_file: RulesFile) -> list[Statement]:
    lines, blocks = markdown.parse(rules_file.text)
    reader = _Reader(rules_file, lines)
    reader.read_blocks(blocks)
    return reader.statements


class _Reader:
    def __init__(self, rules_file: RulesFile, lines: list[str]) -> None:
        self.statements: list[Statement] = []
        self._file = rules_file
        self._lines = lines
        self._headings: dict[int, str] = {}
        self._may_extend = False  # whether an example would belong to the last statement

    def read_blocks(self, blocks: list[Node]) -> None:
        lead_ins: tuple[str, ...] = ()
        for block in blocks:
            start, end = markdown.extent(block)
            text = self._text(start, end)
            if block.type == "heading":
                self._enter_section(int(block.tag[1]), block.children[0].content)
            elif block.type in _LISTS:
                self._read_list(block, lead_ins)
            elif block.type == "table":
                self._read_table(block, lead_ins)
            elif block.type == "hr" or re.fullmatch(r"(?s)<!--.*-->|</?\w[^<>]*>", text):
                self._may_extend = False
            elif self._may_extend and (block.type in _CODE or _continues(text)):
                last = self.statements[-1]
                self.statements[-1] = replace(
                    last, text=f"{last.text}\n{text}", end_line=self._last(start, end)
                )
            else:
                self._add(text, start, end, ())
            lead_ins = (text,) if block.type == "paragraph" and _is_lead_in(text) else ()

    def _enter_section(self, level: int, title: str) -> None:
        # A "Bad" or "Why" heading opens a part of the statement above it, not a topic.
        is_part = markdown.EXAMPLE_TITLE.fullmatch(title) or fields.role_of_title(title) == fields.WHY
        self._may_extend = False
        self._headings = {depth: text for depth, text in self._headings.items() if depth < level}
        self._headings[level] = f"{title}:" if is_part else title

    def _read_list(self, block: Node, lead_ins: tuple[str, ...]) -> None:
        for item in block.children:
            start, end = markdown.extent(item)
            children = item.children
            if len(children) == 2 and children[0].type == "paragraph" and children[1].type in _LISTS:
                label_end = markdown.extent(children[1])[0]
                label = self._item_text(start, label_end)
                if _is_label(label):  # its items are statements of their own; otherwise they are its details
                    self._add(label, start, label_end, lead_ins)
                    self._read_list(children[1], (*lead_ins, label))
                    continue
            self._add(self._item_text(start, end), start, end, lead_ins)

    def _read_table(self, table: Node, lead_ins: tuple[str, ...]) -> None:
        head, *rows = [row for part in table.children for row in part.children]
        titles = [cell.children[0].content for cell in head.children]
        for row in rows:
            cells = zip(titles, (cell.children[0].content for cell in row.children), strict=True)
            text = " | ".join(f"{title}: {cell}" for title, cell in cells if cell)
            self._add(f"| {text} |", *markdown.extent(row), lead_ins)
        self._may_extend = False

    def _add(self, text: str, start: int, end: int, lead_ins: tuple[str, ...]) -> None:
        self._may_extend = bool(text)
        if text:
            source = self._file
            headings = tuple(self._headings.values())
            last = self._last(start, end)
            self.statements.append(
                Statement(text, source.path, start + 1, last, headings, lead_ins, source.folder, source.paths)
            )

    def _last(self, start: int, end: int) -> int:
        """Return the number of the last line that is not blank."""
        return start + len("\n".join(self._lines[start:end]).rstrip().split("\n"))

    def _text(self, start: int, end: int) -> str:
        return textwrap.dedent("\n".join(line.rstrip() for line in self._lines[start:end])).strip()

    def _item_text(self, start: int, end: int) -> str:
        first, _, rest = self._text(start, end).partition("\n")
        first = markdown.BULLET.sub("", f"{first} ", count=1).removeprefix("[ ] ").strip()
        return f"{first}\n{textwrap.dedent(rest)}".strip()


def _is_lead_in(text: str) -> bool:
    return text.rstrip("*_").endswith((":", "：")) or re.fullmatch(r"\*\*[^*]+\*\*", text) is not None


def _is_label(text: str) -> bool:
    return "`" not in text and (_is_lead_in(text) or len(text.split()) <= _MAX_LABEL_WORDS)


def _continues(text: str) -> bool:
    """True for a paragraph that only labels an example, or gives the reason for what stands above it."""
    return bool(markdown.EXAMPLE_TITLE.fullmatch(text)) or fields.leading_role(text) == fields.WHY
