"""Apply edits to a file's text, keeping its line ends and any bytes that are not UTF-8.

The text is as `files.read_text` gives it, with a lone surrogate for each such byte.
"""

import re
from bisect import bisect_left

from tacitlint.core.errors import UserError
from tacitlint.core.finding import Edit

_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")
_LINE_BREAK = re.compile(r"\r\n?|\n")


def mask_undecoded_bytes(text: str) -> str:
    """Return the text with U+FFFD for each undecoded byte. Parsers accept that, and offsets stay the same."""
    return _UNDECODED_BYTE.sub("\ufffd", text)


def indentation_at(text: str, offset: int) -> str:
    """Return the white space that starts an offset's line, up to that offset at most. Line ends must be LF."""
    line_start = end = text.rfind("\n", 0, offset) + 1
    while end < offset and text[end].isspace():
        end += 1
    return text[line_start:end]


def apply(text: str, edits: list[Edit]) -> str:
    """Return the text after the edits, which are in order and do not overlap.

    An edit's offsets and its text assume LF line ends, whatever the file has. Deleting all that is on one
    line removes the line too. Raise a UserError if an edit would replace bytes that are not UTF-8.
    """
    crlf_offsets = _crlf_offsets(text)
    pieces = []
    copied_until = 0
    for edit in edits:
        # The edit counts a CRLF as one character, so add one for each earlier CRLF. `bisect_left` counts them.
        start = edit.start + bisect_left(crlf_offsets, edit.start)
        end = edit.end + bisect_left(crlf_offsets, edit.end)
        if _UNDECODED_BYTE.search(text, start, end):
            raise UserError("bytes that are not UTF-8 would be lost")
        if not edit.text:
            line_start, line_end = _widen_to_line(text, start, end)
            if line_start >= copied_until:  # delete the whole line, unless an earlier edit is on it
                start, end = line_start, line_end
        pieces.append(text[copied_until:start])
        if "\n" in edit.text:  # skip the search if it is not needed: it is slow on a minified line
            pieces.append(edit.text.replace("\n", _line_break_near(text, start)))
        else:
            pieces.append(edit.text)
        copied_until = end
    pieces.append(text[copied_until:])
    return "".join(pieces)


def _crlf_offsets(text: str) -> list[int]:
    """Return the offset that each CRLF would have if every line end were one character."""
    return [crlf.start() - crlfs_before for crlfs_before, crlf in enumerate(re.finditer("\r\n", text))]


def _widen_to_line(text: str, start: int, end: int) -> tuple[int, int]:
    """Widen the range `start:end` to its whole line, with the line break, if the rest of the line is blank.

    A range that spans lines, or is on a last line that has no line break, is never widened.
    """
    line_break = _LINE_BREAK.search(text, start)
    if line_break is None or line_break.start() < end:
        return start, end
    # The line starts after the previous LF, or after the previous CR if this line ends in a lone CR.
    last_character_of_break = line_break.group()[-1]
    line_start = text.rfind(last_character_of_break, 0, start) + 1
    if text[line_start:start].strip() or text[end : line_break.start()].strip():
        return start, end
    return line_start, line_break.end()


def _line_break_near(text: str, offset: int) -> str:
    """Return the next line break after an offset, or else the text's first one, or else LF."""
    line_break = _LINE_BREAK.search(text, offset) or _LINE_BREAK.search(text)
    return line_break.group() if line_break else "\n"
