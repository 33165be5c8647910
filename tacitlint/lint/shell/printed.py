"""What `echo`, `printf` and `cat` print, which is a script if it is piped into a shell."""

import re
from collections import deque

from tacitlint.lint.shell import runners

_ESCAPES = {"n": "\n", "t": "\t", "\\": "\\"}
_MAX_LENGTH = 1_000_000  # `printf` repeats its format, so its text can be far longer than the line


def text_of(program: str, arguments: list[str], input_text: str) -> str:
    """Return what a command prints when `input_text` is its standard input, or "" if that is not known."""
    if program == "echo":
        text = " ".join(runners.skip_flags(arguments))
        return _unescaped(text) if arguments[:1] in (["-e"], ["-ne"], ["-en"]) else text
    if program == "printf" and (operands := runners.skip_flags(arguments)):
        prints_into_variable = arguments[0] == "-v"
        return "" if prints_into_variable else _formatted(operands[0], operands[1:])
    if program == "cat" and not arguments:
        return input_text
    return ""


def _formatted(template: str, values: list[str]) -> str:
    """Return what `printf` prints, or "" if the format has a directive other than `%s` or the text is too long."""
    if "%" in template.replace("%s", "") or len(template) * len(values) > _MAX_LENGTH:
        return ""
    first_literal, *later_literals = _unescaped(template).split("%s")
    if not later_literals:
        return first_literal
    parts = []
    remaining = deque(values)
    while True:  # `printf` prints its format once, and then again for as long as values are left
        parts.append(first_literal)
        for literal in later_literals:
            value = remaining.popleft() if remaining else ""
            parts += [value, literal]
        if not remaining:
            return "".join(parts)


def _unescaped(text: str) -> str:
    """Return a text with its escapes for a newline, a tab and a backslash replaced by those characters."""
    return re.sub(r"\\([nt\\])", lambda escape: _ESCAPES[escape[1]], text)
