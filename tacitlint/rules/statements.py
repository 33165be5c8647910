"""Split a rules file into statements: list items, paragraphs and table rows.

The split needs no model, so any clone can find a statement again from the digest in the lock.

A lead-in is a line that introduces a list or a table, such as "Never use:".
"""

import hashlib
import json
import re
import textwrap
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from markdown_it.tree import SyntaxTreeNode as Node

from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.papercuts import fields, markdown
from tacitlint.rules import wording
from tacitlint.rules.discover import RulesFile, discover

_LISTS = ("bullet_list", "ordered_list")
_CODE = ("fence", "code_block")
_MAX_LABEL_WORDS = 4
_DIGEST_LENGTH = 12
_BULLET_OR_QUOTE_MARK = re.compile(r"^[ \t]*(?:>|(?:[-*+]|\d+[.)])[ \t])", re.MULTILINE)
# Each comment is an atomic group, so that it ends at its first `-->` and cannot take in a rule that follows.
_HTML_COMMENTS_OR_TAG = re.compile(r"(?><!--.*?-->\s*)+|</?\w[^<>]*>", re.DOTALL)
_ALL_BOLD = re.compile(r"\*\*[^*]+\*\*")


@dataclass(frozen=True)
class Statement:
    """A rule or a description. Lines count from 1, and `end_line` is the last."""

    text: str
    file: str
    line: int
    end_line: int
    headings: tuple[str, ...] = ()
    lead_ins: tuple[str, ...] = ()  # lines that introduce its list, such as "Never use:", outermost first
    folder: str = ""  # the folder that it applies to, as "a/b/"; "" for the whole repository
    paths: tuple[str, ...] = ()  # globs from its file's front matter, relative to `folder`

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"

    @property
    def titles(self) -> tuple[str, ...]:
        """Its headings and lead-ins, outermost first."""
        return (*self.headings, *self.lead_ins)

    @cached_property
    def digest(self) -> str:
        """A hash of the text, its scope and the titles that affect its meaning. Rewrapping does not change it."""
        meaningful_titles = [title for title in self.titles if wording.bears_on_meaning(title)]
        texts = [_without_layout(text) for text in (*meaningful_titles, self.text)]
        identity = json.dumps([self.folder, sorted(self.paths), texts])
        return hashlib.sha256(identity.encode()).hexdigest()[:_DIGEST_LENGTH]


def _without_layout(text: str) -> str:
    """Return a text without its bullets, its `>` marks and all its white space."""
    return "".join(_BULLET_OR_QUOTE_MARK.sub("", text).split())


def read(rules_file: RulesFile) -> list[Statement]:
    """Return a file's statements, in order."""
    lines, blocks = markdown.parse(rules_file.text)
    reader = _Reader(rules_file, lines)
    reader.read_blocks(blocks)
    return reader.statements


def read_all(project: Project) -> list[Statement]:
    """Return the statements of all the rules files. A file that cannot be read is skipped; `sync` reports it."""
    found = []
    for rules_file in discover(project).files:
        with suppress(UserError):
            found += read(rules_file)
    return found


class _Reader:
    """Walks a file's markdown blocks. A `start` and an `end` are line indexes from 0, and `end` is exclusive."""

    def __init__(self, rules_file: RulesFile, lines: list[str]) -> None:
        self.statements: list[Statement] = []
        self._file = rules_file
        self._lines = lines
        self._headings: dict[int, str] = {}  # the headings of the enclosing sections, by level
        self._may_extend_last = False  # whether a code block or "Why: …" would join the last statement

    def read_blocks(self, blocks: list[Node]) -> None:
        """Add the statements in a file's top-level blocks."""
        lead_ins: tuple[str, ...] = ()
        for block in blocks:
            start, end = markdown.extent(block)
            text = self._text(start, end)
            if block.type == "heading":
                level = int(block.tag.removeprefix("h"))  # the tag is "h1" to "h6"
                self._enter_section(level, title=_inline_text(block))
            elif block.type in _LISTS:
                self._read_list(block, lead_ins)
            elif block.type == "table":
                self._read_table(block, lead_ins)
            elif block.type == "hr" or _HTML_COMMENTS_OR_TAG.fullmatch(text):
                # A dividing line, HTML comments or a lone tag make no statement. They end the last statement.
                self._may_extend_last = False
            elif self._may_extend_last and (block.type in _CODE or _continues_statement(text)):
                self._extend_last(text, start, end)
            else:
                self._add(text, start, end, lead_ins=())
            # A paragraph such as "Never use:" introduces the next block, if that is a list or a table.
            lead_ins = (text,) if block.type == "paragraph" and _is_lead_in(text) else ()

    def _enter_section(self, level: int, title: str) -> None:
        """Make `title` the innermost heading, in place of those at its level or deeper."""
        self._may_extend_last = False
        self._headings = {depth: text for depth, text in self._headings.items() if depth < level}
        # A heading such as "Bad" or "Why" names a part of a rule, and not a new topic. A colon marks it: "Bad:".
        names_part_of_rule = (
            markdown.EXAMPLE_TITLE.fullmatch(title) or fields.role_of_title(title) == fields.WHY
        )
        self._headings[level] = f"{title}:" if names_part_of_rule else title

    def _read_list(self, block: Node, lead_ins: tuple[str, ...]) -> None:
        for list_item in block.children:
            self._read_list_item(list_item, lead_ins)

    def _read_list_item(self, list_item: Node, lead_ins: tuple[str, ...]) -> None:
        """Add a list item as a statement that includes any nested list.

        If the item only labels the nested list, the label and each nested item are separate statements.
        """
        start, end = markdown.extent(list_item)
        children = list_item.children
        is_paragraph_then_list = (
            len(children) == 2 and children[0].type == "paragraph" and children[1].type in _LISTS
        )
        if is_paragraph_then_list:
            inner_list = children[1]
            inner_start, _ = markdown.extent(inner_list)
            label = self._item_text(start, inner_start)
            if _is_label(label):
                self._add(label, start, inner_start, lead_ins)
                self._read_list(inner_list, (*lead_ins, label))
                return
        self._add(self._item_text(start, end), start, end, lead_ins)

    def _read_table(self, table: Node, lead_ins: tuple[str, ...]) -> None:
        """Add each row as a statement, with its column's title before each cell: "| Avoid: a | Use: b |"."""
        head, *rows = [row for head_or_body in table.children for row in head_or_body.children]
        titles = [_inline_text(cell) for cell in head.children]
        for row in rows:
            cells = [_inline_text(cell) for cell in row.children]
            text = " | ".join(f"{title}: {cell}" for title, cell in zip(titles, cells, strict=True) if cell)
            start, end = markdown.extent(row)
            self._add(f"| {text} |", start, end, lead_ins)
        self._may_extend_last = False  # what follows a table does not belong to its last row

    def _add(self, text: str, start: int, end: int, lead_ins: tuple[str, ...]) -> None:
        """Add a statement, which the next block may then extend. An empty text adds nothing."""
        self._may_extend_last = bool(text)
        if not text:
            return
        statement = Statement(
            text,
            file=self._file.path,
            line=start + 1,
            end_line=self._last_line(start, end),
            headings=tuple(self._headings.values()),
            lead_ins=lead_ins,
            folder=self._file.folder,
            paths=self._file.paths,
        )
        self.statements.append(statement)

    def _extend_last(self, text: str, start: int, end: int) -> None:
        """Append a block, such as an example or a reason, to the last statement."""
        last = self.statements[-1]
        self.statements[-1] = replace(last, text=f"{last.text}\n{text}", end_line=self._last_line(start, end))

    def _last_line(self, start: int, end: int) -> int:
        """Return the number, from 1, of the last line in the range that is not blank."""
        text = "\n".join(self._lines[start:end]).rstrip()
        first_line = start + 1
        return first_line + text.count("\n")

    def _text(self, start: int, end: int) -> str:
        return textwrap.dedent("\n".join(line.rstrip() for line in self._lines[start:end])).strip()

    def _item_text(self, start: int, end: int) -> str:
        """Return a list item's text without its bullet or an unticked checkbox."""
        first_line, _, rest = self._text(start, end).partition("\n")
        # Append a space, since BULLET needs one after the bullet and the line may be only "-".
        first_line = markdown.BULLET.sub("", f"{first_line} ", count=1)
        first_line = first_line.removeprefix("[ ] ").strip()
        return f"{first_line}\n{textwrap.dedent(rest)}".strip()


def _inline_text(node: Node) -> str:
    """Return the markdown of a heading or a table's cell."""
    return node.children[0].content  # its only child is an "inline" node


def _is_lead_in(text: str) -> bool:
    """True for a text that introduces what follows: it ends with a colon, or is all bold."""
    return wording.ends_with_colon(text) or _ALL_BOLD.fullmatch(text) is not None


def _is_label(text: str) -> bool:
    """True for a list item that only names a group: a lead-in such as "Never use:", or a few words, as "Testing"."""
    if "`" in text:  # an item that names code, such as "Avoid `eval`", may be a rule itself
        return False
    return _is_lead_in(text) or len(text.split()) <= _MAX_LABEL_WORDS


def _continues_statement(text: str) -> bool:
    """True for a paragraph that only labels an example ("Bad:"), or gives a reason ("Why: it is slow")."""
    return bool(markdown.EXAMPLE_TITLE.fullmatch(text)) or fields.leading_role(text) == fields.WHY
