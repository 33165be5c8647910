"""Apply edits to a file's text, keeping its line ends and any bytes that are not UTF-8.

The text is as `files.read_text` gives it, with a lone surrogate for each such byte.
"""

import re
from bisect import bisect_left

from tacitlint.core.errors import UserError
from tacitlint.core.finding import Edit

_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")
_LINE_END = re.compile(r"\r\n?|\n")


def parseable(text: str) -> str:
    """Return the text with U+FFFD for each undecoded byte. Parsers accept that, and offsets stay the same."""
    return _UNDECODED_BYTE.sub("\ufffd", text)


def apply(text: str, edits: list[Edit]) -> str:
    """Return the text after the edits, which are in order and do not overlap.

    An edit's offsets and its text assume LF line ends, whatever the file has.
    """
    crlf_offsets = _crlf_offsets(text)
    pieces = []
    copied_until = 0
    for edit in edits:
        # Each CRLF before an offset moves it one character further in the real text.
        start = edit.start + bisect_left(crlf_offsets, edit.start)
        end = edit.end + bisect_left(crlf_offsets, edit.end)
        if _UNDECODED_BYTE.search(text, start, end):
            raise UserError("bytes that are not UTF-8 would be lost")
        if not edit.text:
            line_start, line_end = _widen_to_line(text, start, end)
            if line_start >= copied_until:  # delete the whole line, unless an earlier edit is on it
                start, end = line_start, line_end
        pieces.append(text[copied_until:start])
        pieces.append(edit.text.replace("\n", _line_end_near(text, start)))
        copied_until = end
    pieces.append(text[copied_until:])
    return "".join(pieces)


def _crlf_offsets(text: str) -> list[int]:
    """Return the offset that each CRLF would have if every line end were one character."""
    return [crlf.start() - earlier for earlier, crlf in enumerate(re.finditer("\r\n", text))]


def _widen_to_line(text: str, start: int, end: int) -> tuple[int, int]:
    """Return the range of the whole line, with its line end, if the rest of the line is blank.

    Otherwise return `start` and `end` unchanged.
    """
    line_end = _LINE_END.search(text, start)
    if line_end is None or line_end.start() < end:
        return start, end
    terminator = "\r" if line_end.group() == "\r" else "\n"
    line_start = text.rfind(terminator, 0, start) + 1
    if text[line_start:start].strip() or text[end : line_end.start()].strip():
        return start, end
    return line_start, line_end.end()


def _line_end_near(text: str, offset: int) -> str:
    """Return the line end of the line at an offset, or else that of the first line, or else LF."""
    line_end = _LINE_END.search(text, offset) or _LINE_END.search(text)
    return line_end.group() if line_end else "\n"
