"""Work out the file that the CLI's `create` or `edit` will leave.

The CLI runs the hooks for all the calls of one message before it runs any of the calls. So a folder, a file or
a text that is missing now may be there in time, and is no sure sign that the call will fail.
"""

import os
import re

from tacitlint.agents.edits import EditFails, EditUnsure
from tacitlint.agents.text import encode, with_lf


def create(path: str, content: str, before: bytes | None) -> bytes:
    """Return the new file. `create` neither overwrites a file nor makes a folder."""
    if before is not None:
        raise EditFails
    if not os.path.isdir(os.path.dirname(path)):
        raise EditUnsure
    return encode(content)


def replace(old: str, new: str, before: bytes | None) -> bytes:
    """Return the file with its one exact occurrence of `old` replaced. Line endings need not match."""
    text = decode_existing(before)
    if old == new or (text and not old):
        raise EditFails
    if not old:
        return encode(new)
    pattern = re.escape(old) if old in text else r"\r?\n".join(map(re.escape, split_lines(old)))
    matches = list(re.finditer(pattern, text))
    if not matches:  # the CLI also forgives indentation, trailing spaces and curly quotes
        raise EditUnsure
    if len(matches) > 1:
        raise EditFails
    if old not in text and old.startswith("\n") and new.count("\n") == old.count("\n") - 1:
        raise EditUnsure  # the CLI then goes by lines, and has the fault that `patches` describes
    head, tail = text[: matches[0].start()], text[matches[0].end() :]
    starts_a_line = not head or head.endswith("\n")
    if not new and starts_a_line and not old.endswith("\n"):  # deleted lines leave no empty one
        tail = re.sub(r"\A\r?\n", "", tail)
    return encode(head + line_ending(text).join(split_lines(new)) + tail)


def decode_existing(before: bytes | None) -> str:
    """Return the text of a file that an edit needs to exist. Raise EditUnsure if it does not."""
    if before is None:
        raise EditUnsure
    return before.decode("utf-8", "replace")


def split_lines(text: str) -> list[str]:
    """Split at LF and CRLF. If the text ends with one, the last item is empty."""
    return with_lf(text).split("\n")


def line_ending(text: str) -> str:
    """Return CRLF if most lines of the text end with it, else LF."""
    return "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"
