"""Find where the lessons of a markdown file start and end, in the shapes that people write them.

A marker, such as `[hits: 3]` at the end of a line, shows that the line belongs to a lesson. A label, such as
"Mistake:" or "Why:", starts a field of a lesson, and the label's role says what kind of field that is.

A block is a paragraph, list, table or the like. A lead-in is a line that introduces a list or a table, such as
"Never:". A lesson's titles are the heading and the lead-ins above the lesson.
"""

import itertools
import re
from collections.abc import Iterator

from markdown_it.tree import SyntaxTreeNode as Node

from tacitlint.papercuts import fields, marker
from tacitlint.papercuts.lesson import Shape, Titles, WrittenLesson, read_lesson
from tacitlint.papercuts.markdown import CODE_TYPES, EXAMPLE_TITLE, LIST_TYPES, Document, extent
from tacitlint.papercuts.sections import Section, sections_with_lessons

_TYPES_WITH_ITEMS = (*LIST_TYPES, "table")
_WORD_OR_IDEOGRAPH = re.compile(r"[\u3400-\u9fff]|[^\s\u3400-\u9fff]+")
_SENTENCE_LENGTH = 6  # in words or ideographs


def find_lessons(text: str) -> list[WrittenLesson]:
    """Return a file's lessons in order, without placeholders and templates."""
    document = Document(text)
    sections = list(sections_with_lessons(document))
    lessons: list[WrittenLesson] = []
    if (start := _start_of_only_lesson(document, sections)) is not None:
        lessons.append(read_lesson(document, start, len(document.lines), Titles(), Shape.PROSE))
    else:
        for section in sections:
            lessons.extend(_SectionReader(document, section).lessons())
    return [lesson for lesson in lessons if not lesson.is_placeholder]


def _start_of_only_lesson(document: Document, sections: list[Section]) -> int | None:
    """If the whole file is a single lesson, return the line of the lesson's heading. Otherwise return None.

    The file must open with a heading like "Lesson — …", followed by a field like "Tags:". It may have more
    headings, but no sign of a second lesson: a dated or numbered heading, or a marker below the first heading.
    """
    non_empty = [section for section in sections if section.title or section.blocks]
    if not non_empty:
        return None
    first, *others = non_empty
    if first.title_line is None or not first.blocks:
        return None
    has_lesson_heading = first.title.startswith("Lesson") and first.has_dated_or_numbered_title
    opens_with_field = fields.leading_role(document.text(first.blocks[0])) in (fields.NOTE, fields.SCOPE)
    if not has_lesson_heading or not opens_with_field:
        return None
    if any(section.has_dated_or_numbered_title for section in others):
        return None
    if any(line != first.title_line for line in document.marker_lines(0, len(document.lines))):
        return None
    return first.title_line


class _SectionReader:
    """Finds the lessons in one section.

    The section is read in the first of three ways that fits: as a series of labelled lessons ("Mistake: …",
    "Rule: …", "Mistake: …", "Rule: …"), as a single lesson, or block by block.
    """

    def __init__(self, document: Document, section: Section) -> None:
        self._document = document
        self._section = section
        self._parts = section.parts  # its blocks, with each list replaced by its items
        # For each part, the role of the label that it starts with, or NO_ROLE.
        self._roles = [fields.leading_role(document.text(part)) for part in self._parts]

    def lessons(self) -> Iterator[WrittenLesson]:
        if series_starts := self._series_starts():
            section_end = extent(self._parts[-1]).end
            yield from self._split_at(series_starts, section_end, Titles(heading=self._section.title))
        elif self._is_one_lesson():
            yield self._whole_section()
        else:
            yield from self._block_by_block()

    def _series_starts(self) -> list[int]:
        """Return the first line of each lesson if the section is a series of labelled lessons, or else [].

        A series looks like "Mistake: …", "Rule: …", "Mistake: …", "Rule: …". The section's first label, here
        "Mistake:", starts a lesson, and so does every later label with the same role. A series does not open with
        a rule, has at least two lessons, and has at least as many rules as lessons.
        """
        opening_role = next((role for role in self._roles if role != fields.NO_ROLE), None)
        if opening_role in (None, fields.RULE):
            return []
        parts_and_roles = zip(self._parts, self._roles, strict=True)
        starts = [extent(part).start for part, role in parts_and_roles if role == opening_role]
        if len(starts) < 2 or self._roles.count(fields.RULE) < len(starts):
            return []
        return starts

    def _is_one_lesson(self) -> bool:
        """True if the whole section is a single lesson, and not a collection of lessons."""
        section = self._section
        if section.title_line is not None and self._document.line_has_marker(section.title_line):
            return True
        marker_count = sum(self._document.has_marker(part) for part in self._parts)
        if not self._parts or marker_count > 1:  # each marked part is a lesson in itself
            return False
        if self._has_fields():
            return True
        if not section.is_subsection:  # the text under the file's `#` title, or before any heading
            return False
        if not any(block.type in _TYPES_WITH_ITEMS for block in section.blocks):
            return True  # a `##` or deeper heading with only prose and code under it
        # The section has a list or a table. If the section opens by describing an incident, the items are
        # details of the incident. But a marker would show that an item is a lesson in itself.
        return self._opens_with_incident() and marker_count == 0

    def _has_fields(self) -> bool:
        """True if the section has labels of several roles, or headings such as "Why" inside it."""
        roles = set(self._roles) - {fields.NO_ROLE}
        return len(roles) > 1 or any(block.type == "heading" for block in self._section.blocks)

    def _opens_with_incident(self) -> bool:
        """True if the section starts by describing one incident.

        That is, its first block is a paragraph, and either the paragraph starts with a label such as
        "Mistake:", or the heading is like "2026-09-14" or "Lesson 3".
        """
        if self._section.blocks[0].type != "paragraph":
            return False
        return self._roles[0] != fields.NO_ROLE or self._section.has_dated_or_numbered_title

    def _whole_section(self) -> WrittenLesson:
        """Return the section as one lesson. The heading goes into the lesson's text, and not into its titles."""
        start = self._section.title_line
        if start is None:
            start = extent(self._parts[0]).start
        end = extent(self._parts[-1]).end if self._parts else start + 1  # with no parts, only the heading
        return read_lesson(self._document, start, end, Titles(), Shape.PROSE)

    def _block_by_block(self) -> Iterator[WrittenLesson]:
        """Yield a lesson for each list item, table row or paragraph that holds one."""
        only_heading = Titles(heading=self._section.title)
        titles = only_heading  # gains a lead-in such as "Never:" for the list or table that follows
        for index, block in enumerate(self._section.blocks):
            following = self._section.blocks[index + 1 :]
            start = extent(block).start
            end = self._end_with_examples(block, following)
            if block.type in LIST_TYPES:
                yield from self._list_items(block, end, titles)
            elif block.type == "table":
                yield from self._table_rows(block, titles)
            elif marker_lines := self._document.marker_lines(start, end):
                # With one marker, the block is one lesson. With several, each marked line starts a lesson.
                starts = marker_lines if len(marker_lines) > 1 else [start]
                yield from self._split_at(starts, end, titles)
            elif self._is_lead_in(block, following):
                titles = only_heading.with_lead_in(self._document.text(block))
            elif block.type == "paragraph" and not self._is_example(block):
                titles = only_heading  # the list that a lead-in introduced has ended
                if self._is_prose_lesson(block):
                    yield read_lesson(self._document, start, end, only_heading, Shape.PROSE)

    def _end_with_examples(self, block: Node, following: list[Node]) -> int:
        """Return the line at which a block ends, including any code examples that follow it.

        People do not always indent an example under its list item, so it may be parsed as a separate block.
        """
        end = extent(block).end
        for example in itertools.takewhile(self._is_example, following):
            end = extent(example).end
        return end

    def _is_example(self, block: Node) -> bool:
        """True for code, and for a label such as "Bad:" above it."""
        return block.type in CODE_TYPES or EXAMPLE_TITLE.fullmatch(self._document.text(block)) is not None

    def _is_lead_in(self, block: Node, following: list[Node]) -> bool:
        """True for a paragraph that ends in a colon and is followed by a list or a table."""
        if block.type != "paragraph" or self._is_example(block):
            return False
        if not following or following[0].type not in _TYPES_WITH_ITEMS:
            return False
        return self._document.text(block).rstrip("*_").endswith((":", "："))

    def _is_prose_lesson(self, block: Node) -> bool:
        """True if a paragraph is under a `##` or deeper heading, or quotes code.

        Any other paragraph is taken for the file's introduction.
        """
        return self._section.is_subsection or "`" in self._document.text(block)

    def _split_at(self, starts: list[int], end: int, titles: Titles) -> Iterator[WrittenLesson]:
        """Yield a lesson from each line in `starts` up to the next. The last lesson runs to `end`."""
        for start, next_start in itertools.pairwise([*starts, end]):
            yield read_lesson(self._document, start, next_start, titles, Shape.PROSE)

    def _list_items(self, block: Node, list_end: int, titles: Titles) -> Iterator[WrittenLesson]:
        """Yield a lesson for each item. The last item runs to `list_end`, to include examples after the list.

        A sublist is part of its item's lesson. But an item with a sublist and several markers is split into
        several lessons.
        """
        for item in block.children:
            start, end = extent(item)
            sublists = [child for child in item.children if child.type in LIST_TYPES]
            if sublists and len(self._document.marker_lines(start, end)) > 1:
                yield from self._nested_items(start, sublists, titles)
            elif item is block.children[-1]:
                yield read_lesson(self._document, start, list_end, titles, Shape.ITEM)
            else:
                yield read_lesson(self._document, start, end, titles, Shape.ITEM)

    def _nested_items(self, start: int, sublists: list[Node], titles: Titles) -> Iterator[WrittenLesson]:
        """Yield the lessons in a list item that has sublists and several markers.

        `start` is the number of the item's first line. That line becomes a lead-in of the nested items. The item's
        text above the sublists is a lesson too, but only if the text has a marker.
        """
        head_end = extent(sublists[0]).start
        if self._document.marker_lines(start, head_end):
            yield read_lesson(self._document, start, head_end, titles, Shape.ITEM)
        inner_titles = titles.with_lead_in(self._document.lines[start])
        for sublist in sublists:
            yield from self._list_items(sublist, extent(sublist).end, inner_titles)

    def _table_rows(self, table: Node, titles: Titles) -> Iterator[WrittenLesson]:
        """Yield a lesson for each row, whose text has a line like "Column title: cell" for each cell.

        In a table of mere reference data, only a row with a marker is a lesson.
        """
        header, *rows = [row for head_or_body in table.children for row in head_or_body.children]
        column_titles = [_cell_content(cell) for cell in header.children]
        holds_lessons = _holds_lessons(column_titles, rows)
        for row in rows:
            line = extent(row).start
            if holds_lessons or self._document.line_has_marker(line):
                cells = zip(column_titles, _cell_texts(row), strict=True)
                text = "\n".join(f"{title}: {cell}" for title, cell in cells if cell)
                lesson = read_lesson(self._document, start=line, end=line + 1, titles=titles, shape=Shape.ROW)
                yield lesson._replace(text=text)


def _holds_lessons(column_titles: list[str], rows: list[Node]) -> bool:
    """True if a table's rows are lessons, and not reference data.

    Either a column has a title like "Rule" or "Mistake", or the rows hold sentences. To tell, take the longest
    cell of each row: on average, these cells must have at least `_SENTENCE_LENGTH` words.
    """
    if any(fields.role_of_title(title) in (fields.RULE, fields.INCIDENT) for title in column_titles):
        return True
    return sum(map(_longest_cell_length, rows)) >= _SENTENCE_LENGTH * len(rows)


def _longest_cell_length(row: Node) -> int:
    """Return the number of words or ideographs in a row's longest cell."""
    return max(len(_WORD_OR_IDEOGRAPH.findall(cell)) for cell in _cell_texts(row))


def _cell_texts(row: Node) -> list[str]:
    return [marker.remove(_cell_content(cell)) for cell in row.children]


def _cell_content(cell: Node) -> str:
    """Return the markdown in a table cell, which the parser keeps in the cell's only child."""
    return cell.children[0].content
