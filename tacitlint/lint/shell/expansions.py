"""The expansions whose value can be found without running the line: a function's arguments, and the git root.

The parser leaves a placeholder in the word for each, since a function's arguments differ from call to call.
`Values` fills in the placeholders of one command.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from tacitlint.lint.shell.shell_tree import UNKNOWN

REPOSITORY_ROOT = "root"  # the name of `$(git rev-parse --show-toplevel)`; the others are `@`, `*` and 1 to 9

# What `placeholder` returns. `quote` tells that the expansion stood in double quotes.
_PLACEHOLDER = re.compile(f'{UNKNOWN}\x01(?P<quote>"?)(?P<name>[@*1-9]|{REPOSITORY_ROOT})\x01')


def placeholder(name: str, is_in_quotes: bool) -> str:
    """Return the text that marks an expansion in a word, until `Values` replaces that text with the value."""
    quote = '"' if is_in_quotes else ""
    return f"{UNKNOWN}\x01{quote}{name}\x01"


class Values(NamedTuple):
    """What the placeholders stand for at one command."""

    parameters: tuple[str, ...] | None  # `$1`, `$2` and so on, or None if they are not known
    find_root: Callable[[], str]  # called only for a word that needs it, since it reads the disk

    def words(self, word: str) -> list[str]:
        """Fill in a word's placeholders, and return the resulting words.

        That is one word, unless the whole word is `"$@"` or an unquoted argument such as `$1`.
        """
        match = _PLACEHOLDER.fullmatch(word)
        if not match or match["name"] == REPOSITORY_ROOT:
            return [self.text(word)]
        if not match["quote"]:  # the shell splits the value at its spaces
            return self.text(word).split()
        if match["name"] == "@" and self.parameters is not None:
            return list(self.parameters)
        return [self.text(word)]

    def text(self, text: str) -> str:
        """Return a text with the value of each placeholder, or `UNKNOWN`, in its place."""
        return _PLACEHOLDER.sub(lambda match: self._value(match["name"]), text)

    def _value(self, name: str) -> str:
        if name == REPOSITORY_ROOT:
            return self.find_root()
        if self.parameters is None:
            return UNKNOWN
        if name in ("@", "*"):
            return " ".join(self.parameters)
        index = int(name) - 1
        return self.parameters[index] if index < len(self.parameters) else ""
