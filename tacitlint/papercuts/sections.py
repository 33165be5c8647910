"""The sections of a lessons file: each heading with the blocks under it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from markdown_it.tree import SyntaxTreeNode as Node

from tacitlint.papercuts import fields
from tacitlint.papercuts.markdown import EXAMPLE_TITLE, LIST_TYPES, Document, extent

_TEMPLATE_TITLE = re.compile(
    r"\W*(?:how to (?:add|use this|write)\b.*|(?:entry |lesson )?(?:template|format)|(?:table of )?contents"
    r"|.*YYYY-MM.*|(?:记录|記錄)?(?:模板|格式)|目录)\W*",
    re.IGNORECASE,
)
_ENTRY_TITLE = re.compile(r"\W*(?:\d{4}[-/]\d\d|(?:L|Lesson)[- #]?\d+|Lesson\s*[:—–-])", re.IGNORECASE)
_ALL_IN_ITALICS = re.compile(r"([_*])[^_*].*\1", re.DOTALL)


@dataclass
class Section:
    """A heading and the blocks under it. The defaults describe the text before the first heading."""

    title: str = ""
    level: int = 0
    title_line: int | None = None
    blocks: list[Node] = field(default_factory=list)

    @property
    def is_subsection(self) -> bool:
        """True if its heading is `##` or deeper. A `#` heading is taken for the file's title."""
        return self.level > 1

    @property
    def has_dated_or_numbered_title(self) -> bool:
        """True if its heading dates or numbers a single lesson, as "2026-09-14" and "Lesson 3" do."""
        return _ENTRY_TITLE.match(self.title) is not None

    @property
    def parts(self) -> list[Node]:
        """Its blocks, with each list replaced by its items."""
        parts = []
        for block in self.blocks:
            if block.type in LIST_TYPES:
                parts.extend(block.children)
            else:
                parts.append(block)
        return parts


def sections_with_lessons(document: Document) -> Iterator[Section]:
    """Yield the sections that may hold lessons.

    A template or a table of contents is skipped, along with its subsections. There are two exceptions, because
    people add real lessons under a template: any section with a marker such as `[hits: 2]` below its heading, and a
    subsection with a heading like "Lesson 3".
    """
    template_level = None  # the heading level of the template that we are inside, if any
    for section in _split(document):
        if template_level is not None and section.level <= template_level:  # the template has ended
            template_level = None
        has_marker = any(document.has_marker(block) for block in section.blocks)
        if _TEMPLATE_TITLE.fullmatch(section.title) and not has_marker:
            template_level = section.level
        elif template_level is None or has_marker or section.has_dated_or_numbered_title:
            yield section


def _split(document: Document) -> list[Section]:
    """Return the document's sections in order, starting with the text before the first heading.

    A heading such as "Why" inside a lesson starts no section. Decoration, such as a horizontal rule, is dropped.
    """
    sections = [Section()]
    for block in document.blocks:
        section = _section_opened_by(block, document)
        if section is not None and not _is_part_of_lesson(section, sections[-1]):
            sections.append(section)
        elif not _is_decoration(block, document):
            sections[-1].blocks.append(block)
    return sections


def _section_opened_by(block: Node, document: Document) -> Section | None:
    """If the block is a heading, return a section with that title and no blocks yet. Otherwise return None."""
    if block.type != "heading":
        return None
    is_underlined_with_dashes = block.markup == "-"
    if is_underlined_with_dashes and document.has_marker(block):
        return None  # a lesson with a `---` rule right under it, which markdown takes for a heading
    level = int(block.tag.removeprefix("h"))  # the tag of a `##` heading is "h2"
    return Section(title=block.children[0].content, level=level, title_line=extent(block).start)


def _is_part_of_lesson(section: Section, previous: Section) -> bool:
    """True if the heading of `section` only labels a part of the lesson in `previous`.

    An example is `### Why` or `### Bad` under `## Use pathlib`.
    """
    if not previous.is_subsection or section.level <= previous.level:
        return False
    role = fields.role_of_title(section.title)  # empty unless it names a field, as "Why" and "Rule" do
    if role == fields.RULE:
        # Directly under a topic's heading, "Rules" starts a list of lessons and so is a section of its own.
        # After some text, or under a heading like "Lesson 3", it labels a part of that lesson.
        return bool(previous.blocks) or previous.has_dated_or_numbered_title
    return bool(role or EXAMPLE_TITLE.fullmatch(section.title))


def _is_decoration(block: Node, document: Document) -> bool:
    """True for a horizontal rule, HTML, or an aside in italics."""
    if block.type == "paragraph":
        return _ALL_IN_ITALICS.fullmatch(document.text(block)) is not None
    return block.type in ("hr", "html_block")
