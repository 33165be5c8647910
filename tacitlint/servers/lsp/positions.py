"""Places in a text, as the protocol counts them."""

import re

from lsprotocol import types

from tacitlint.core import files, line_diff
from tacitlint.core.finding import Finding
from tacitlint.core.line_diff import Pair

_LINE_END = re.compile(r"\r\n|\r|\n")  # pygls's `lines` also end at a form feed or U+2028, unlike an editor's
# For each position encoding: Python's name for it, and the bytes in one of its units.
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Positions:
    """Converts places in one text. Lines count from 0, and columns count the units of the editor's encoding."""

    def __init__(self, text: str, encoding: str) -> None:
        self._text = text
        self._lines = _LINE_END.split(text)
        self._codec, self._unit_bytes = _CODECS[encoding]

    def first_line(self) -> types.Range:
        """Return the range that stands for the whole file."""
        return types.Range(types.Position(0, 0), self._end_of_line(0))

    def range_of(self, finding: Finding) -> types.Range:
        """Return the range to underline for a finding. One with no place in the text gets the first line."""
        if finding.cell:  # a notebook's finding counts the lines of the code cells, but the text is the JSON
            return self.first_line()
        if (finding.end_line, finding.end_column) == (1, 1):  # an empty range at the start of the file
            return self.first_line()
        return types.Range(
            self._position(finding.line, finding.column), self._position(finding.end_line, finding.end_column)
        )

    def edits_to(self, new_text: str) -> list[types.TextEdit]:
        """Return the edits that turn the text into `new_text`: one for each run of changed lines.

        Unchanged lines are not touched, so the editor keeps the cursor's place.
        """
        old_lines, new_lines = files.split_lines(self._text), files.split_lines(new_text)
        # A `Pair` is a line's index in the old text and in the new. A run ends at the next unchanged line, or at
        # the end of both texts.
        run_ends = [*line_diff.unchanged_lines(old_lines, new_lines), Pair(len(old_lines), len(new_lines))]
        edits = []
        start = Pair(0, 0)
        for end in run_ends:
            if start != end:  # the run is not empty
                replaced = types.Range(self._start_of_line(start.old), self._start_of_line(end.old))
                edits.append(types.TextEdit(replaced, "".join(new_lines[start.new : end.new])))
            start = Pair(end.old + 1, end.new + 1)  # just after the unchanged line
        return edits

    def _position(self, line: int, column: int) -> types.Position:
        """Convert a finding's line and column, which count from 1, to a position.

        A finding's column counts characters and skips a byte order mark. The editor counts the mark.
        """
        text = self._lines[line - 1]
        bom = files.split_bom(text)[0] if line == 1 else ""
        return types.Position(line - 1, self._count_units(text[: len(bom) + column - 1]))

    def _count_units(self, text: str) -> int:
        """Return a text's length in the units of the editor's encoding."""
        # pygls can do this too, but one character at a time, which takes minutes for the findings in a minified file.
        return len(text.encode(self._codec, "surrogatepass")) // self._unit_bytes

    def _start_of_line(self, index: int) -> types.Position:
        if index == len(self._lines):  # past a last line that has no line end
            return self._end_of_line(index - 1)
        return types.Position(index, 0)

    def _end_of_line(self, index: int) -> types.Position:
        return types.Position(index, self._count_units(self._lines[index]))
