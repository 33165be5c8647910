"""Colour, and making users' text safe to print."""

_CODES = {"bold": "1", "dim": "2", "error": "1;31", "warning": "1;33", "good": "1;32", "frame": "1;34"}
_CONTROL = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


class Paint:
    def __init__(self, in_colour: bool) -> None:
        self._in_colour = in_colour

    def __call__(self, text: str, style: str) -> str:
        return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if self._in_colour else text


plain = Paint(in_colour=False)


def safe(text: str) -> str:
    """Control characters are shown and not obeyed, one for one so that columns hold."""
    if text.isprintable():
        return text
    import re

    return re.sub(_CONTROL, "\ufffd", text)


def safe_line(text: str) -> str:
    return safe(" ".join(text.split("\n")))


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
