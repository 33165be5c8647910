"""Read one line of code as tokens, in any language, with no parser."""

import re
from typing import NamedTuple

NAME = re.compile(r"[A-Za-z_$][\w$]*(?:(?:\.|::)[A-Za-z_$][\w$]*)*")  # `load`, `yaml.load`, `std::move`
TOKEN = re.compile(
    rf"""
    {NAME.pattern}
    | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*'  # a string
    | \d[\w.]*                               # a number
    | [=!<>]=+ | [=-]>                       # a comparison or an arrow
    | \S
    """,
    re.VERBOSE,
)
_OPENING_BRACKETS, _CLOSING_BRACKETS = ("(", "[", "{"), (")", "]", "}")


class Call(NamedTuple):
    """A call that ends on its line."""

    name: str
    arguments: list[str]  # as written
    code: str  # the whole call
    tokens_after: list[str]  # the rest of the line, with `"` for each `'`


class TokenDiff(NamedTuple):
    """Two versions of a line, as tokens: `old` became `new`, between a shared prefix and suffix."""

    prefix: list[str]
    old: list[str]
    new: list[str]
    suffix: list[str]

    @property
    def old_to_end(self) -> list[str]:
        """The old line, from where the change starts."""
        return self.old + self.suffix

    @property
    def new_to_end(self) -> list[str]:
        """The new line, from where the change starts."""
        return self.new + self.suffix

    @property
    def previous_token(self) -> str:
        return self.prefix[-1] if self.prefix else ""

    @property
    def next_token(self) -> str:
        return self.suffix[0] if self.suffix else ""


def compare(old_line: str, new_line: str) -> TokenDiff:
    """Split two lines into a shared prefix, the parts that differ, and a shared suffix.

    `'` and `"` count as equal, so that a change of quotes is not taken for the fix.
    """
    before, after = TOKEN.findall(old_line), TOKEN.findall(new_line)
    shortest = min(len(before), len(after))
    start = 0
    while start < shortest and _is_same_token(before[start], after[start]):
        start += 1
    old_end, new_end = len(before), len(after)
    while min(old_end, new_end) > start and _is_same_token(before[old_end - 1], after[new_end - 1]):
        old_end -= 1
        new_end -= 1
    return TokenDiff(before[:start], before[start:old_end], after[start:new_end], before[old_end:])


def _is_same_token(old: str, new: str) -> bool:
    return _with_double_quotes(old) == _with_double_quotes(new)


def _with_double_quotes(token: str) -> str:
    return token.replace("'", '"')


def call_at(line: str, index: int) -> Call | None:
    """Return the call that starts at the line's token number `index`. The token after that one must be "(".

    Return None if the token is not a name, or if the call does not end on this line.
    """
    name, opening, *rest = list(TOKEN.finditer(line))[index:]
    if not NAME.fullmatch(name[0]):
        return None
    arguments = []
    argument_start = opening.end()
    depth = 0  # of the brackets that are open inside an argument
    for position, token in enumerate(rest):
        if depth == 0 and token[0] in (",", ")"):
            if argument := line[argument_start : token.start()].strip():
                arguments.append(argument)
            argument_start = token.end()
            if token[0] == ")":
                tokens_after = [_with_double_quotes(later[0]) for later in rest[position + 1 :]]
                return Call(name[0], arguments, line[name.start() : token.end()], tokens_after)
        elif token[0] in _OPENING_BRACKETS:
            depth += 1
        elif token[0] in _CLOSING_BRACKETS:
            depth -= 1
    return None


def enclosing_function(tokens: list[str]) -> str:
    """Return the function whose parenthesis is still open at the end of the tokens: `f` for `f(g(x), `.

    That is the token before the parenthesis, which need not be a name.
    Return "" if no bracket is open, or if the innermost open one is `[` or `{`.
    """
    depth = 0  # going backwards, the closing brackets that still lack their opening one
    for index in reversed(range(1, len(tokens))):  # not 0, where a bracket has no name before it
        if tokens[index] in _CLOSING_BRACKETS:
            depth += 1
        elif tokens[index] in _OPENING_BRACKETS:
            depth -= 1
        if depth < 0:
            return tokens[index - 1] if tokens[index] == "(" else ""
    return ""
