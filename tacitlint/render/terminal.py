"""Helpers for text on a terminal: colour, plurals, and making untrusted text safe to print."""

import re

_ANSI_CODES = {
    "bold": "1",
    "dim": "2",
    "error": "1;31",
    "warning": "1;33",
    "reminder": "1;36",
    "good": "1;32",
    "frame": "1;34",
}
_UNSAFE_CHARACTER = (
    "["
    r"\x00-\x08\x0b-\x1f\x7f-\x9f"  # control characters, except tab and line feed
    r"\u2028-\u202e\u2066-\u2069"  # line separators, and changes of writing direction
    r"\ud800-\udfff"  # surrogates, which stand for bytes that are not UTF-8
    "]"
)


class Paint:
    """A function that gives text a style, such as "bold" or "error", if colour is on."""

    def __init__(self, in_colour: bool) -> None:
        self._in_colour = in_colour

    def __call__(self, text: str, style: str) -> str:
        if not self._in_colour:
            return text
        return f"\x1b[{_ANSI_CODES[style]}m{text}\x1b[0m"


plain = Paint(in_colour=False)


def safe(text: str) -> str:
    """Return `text` with U+FFFD in place of each character that could control or garble a terminal.

    The length stays the same, so that column numbers stay right.
    """
    if text.isprintable():  # the usual case, which needs no regex
        return text
    return re.sub(_UNSAFE_CHARACTER, "\ufffd", text)


def safe_line(text: str) -> str:
    """Return the text made `safe`, on one line."""
    return safe(text.replace("\n", " "))


def shorten(text: str, length: int) -> str:
    """Cut the text to at most `length` characters, ending it with an ellipsis if it was longer."""
    if len(text) <= length:
        return text
    return text[: length - 1] + "…"


def count(number: int, noun: str, plural: str = "") -> str:
    """Return a phrase such as "1 file" or "1,200 files". Give `plural` if adding an "s" would be wrong."""
    if number != 1:
        noun = plural or f"{noun}s"
    return f"{number:,} {noun}"
