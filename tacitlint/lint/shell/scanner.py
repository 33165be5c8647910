"""A position in a text, which a parser moves forward by matching regexes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

_MAX_DEPTH = 100
_MAX_TRIES = 2_000_000  # enough for about 50,000 short commands, which take two or three seconds


class ParseError(Exception):
    """The text cannot be parsed. The message is the reason, such as "a `)` is missing"."""


class LimitExceeded(Exception):
    """The text may be valid, but is too long or too deep to read. The message says which."""


class Scanner:
    """Reads `text[start:end]`. In its patterns, `.` matches a newline too."""

    def __init__(self, text: str, start: int = 0, end: int | None = None) -> None:
        self.text = text
        self.position = start
        self.end = len(text) if end is None else end
        self._tries = 0
        self._depth = 0

    def is_at_end(self) -> bool:
        return self.position == self.end

    def peek(self, pattern: str) -> re.Match[str] | None:
        """Return the match of a pattern at the position, without moving.

        Raise LimitExceeded after `_MAX_TRIES` calls, which limits the time that one text can take.
        """
        self._tries += 1
        if self._tries > _MAX_TRIES:
            raise LimitExceeded("it is too long")
        return _compiled(pattern).match(self.text, self.position, self.end)

    def take(self, pattern: str) -> re.Match[str] | None:
        """Return the match of a pattern at the position, and move past it."""
        match = self.peek(pattern)
        if match:
            self.position = match.end()
        return match

    def expect(self, pattern: str, name: str) -> re.Match[str]:
        """Like `take`, but raise a ParseError if there is no match. `name` says what should have come."""
        if match := self.take(pattern):
            return match
        raise self.missing(name)

    def missing(self, name: str) -> ParseError:
        """Return the error for something that should have come at the position."""
        if found := self.peek(r"\w{1,20}|[!-~]"):  # a word, or one visible ASCII character
            return ParseError(f"{name} is expected before `{found[0]}`")
        return ParseError(f"{name} is missing")

    @contextmanager
    def nested(self) -> Iterator[None]:
        """Count one more level of nesting while the block runs. Raise LimitExceeded if that is too deep."""
        if self._depth == _MAX_DEPTH:
            raise LimitExceeded(f"it nests more than {_MAX_DEPTH} levels deep")
        self._depth += 1
        yield
        self._depth -= 1

    def since(self, start: int) -> str:
        """Return the text from an earlier position up to this one."""
        return self.text[start : self.position]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.DOTALL)
