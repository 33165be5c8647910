"""Work out the file that Copilot CLI's `create` or `edit` tool will leave.

The CLI runs the hooks for all the calls of one message before it runs any of the calls. So a folder, a file or
a text that is missing now may exist by the time the call runs. Such a case raises `EditUnsure` (the result is
unknown), and not `EditFails` (the CLI will reject the call).
"""

import os
import re

from tacitlint.agents.edits import EditFails, EditUnsure
from tacitlint.agents.text import encode, with_lf


def create(path: str, content: str, before: bytes | None) -> bytes:
    """Return the new file's bytes. The CLI's `create` neither overwrites a file nor makes a missing folder."""
    if before is not None:
        raise EditFails
    if not os.path.isdir(os.path.dirname(path)):
        raise EditUnsure
    return encode(content)


def replace(old: str, new: str, before: bytes | None) -> bytes:
    """Return the file's bytes with its only occurrence of `old` replaced by `new`. Line endings need not match.

    Raise EditFails if the CLI will reject the edit, and EditUnsure if the result cannot be predicted.
    """
    text = decode_existing(before)
    if old == new:
        raise EditFails
    if not old:  # an empty `old` is accepted only if the file is empty
        if text:
            raise EditFails
        return encode(new)

    match = _find_only_occurrence(old, text)
    # If `old` matches only with other line endings, the CLI edits line by line. It then has a bug that misplaces
    # a line if the edit starts with an empty line and is one line shorter afterwards (see `patches.py`).
    if old not in text and old.startswith("\n") and new.count("\n") == old.count("\n") - 1:
        raise EditUnsure

    head, tail = text[: match.start()], text[match.end() :]
    starts_a_line = not head or head.endswith("\n")
    if not new and starts_a_line and not old.endswith("\n"):
        tail = re.sub(r"\A\r?\n", "", tail)  # deleting whole lines leaves no empty line behind
    new_with_file_endings = line_ending(text).join(split_lines(new))
    return encode(head + new_with_file_endings + tail)


def _find_only_occurrence(old: str, text: str) -> re.Match[str]:
    """Find `old` in `text` exactly, or else with any line endings.

    Raise EditFails if `old` occurs several times, and EditUnsure if it is not found.
    """
    lines = [old] if old in text else split_lines(old)  # an exact occurrence needs no splitting
    pattern = r"\r?\n".join(re.escape(line) for line in lines)
    matches = list(re.finditer(pattern, text))
    if not matches:  # the CLI may still find it, by ignoring indentation, trailing spaces and curly quotes
        raise EditUnsure
    if len(matches) > 1:
        raise EditFails
    return matches[0]


def decode_existing(before: bytes | None) -> str:
    """Return the text of the file to edit. Raise EditUnsure if the file is missing."""
    if before is None:
        raise EditUnsure
    return before.decode("utf-8", "replace")


def split_lines(text: str) -> list[str]:
    """Split at LF and CRLF. If the text ends with a line ending, the last item is empty."""
    return with_lf(text).split("\n")


def line_ending(text: str) -> str:
    """Return CRLF if most lines of the text end with it, else LF."""
    return "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"
