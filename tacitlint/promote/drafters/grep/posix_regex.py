"""Translate grep's regular expressions into Python's."""

import re
from itertools import pairwise

from tacitlint.promote.draft import Decline

_CLASSES = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r"\s",
    "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
}
_CLASS = r"\[:(?P<name>\w+):\]"
_SPECIAL_IN_PYTHON_BRACKETS = r"[][\\&~|]"  # either bracket, a backslash, `&`, `~` or `|`
_WORD_EDGES = {r"\<": r"\b(?=\w)", r"\>": r"\b(?<=\w)"}
_TOKEN = re.compile(
    r"""
    \[ \^? \]? (?: \[:\w+:\] | [^]] )* \]   # a bracket expression, in which a leading `]` is literal
    | \\.                                   # an escape
    | .
    """,
    re.DOTALL | re.VERBOSE,
)
# Any escaped letter but `\b`, `\s`, `\w` and their capitals. Such a regex is declined: grep reads `\d` as a
# plain "d", which its author cannot have meant.
_ESCAPED_PLAIN_LETTER = re.compile(r"\\[ac-rt-vx-zAC-RT-VX-Z]")
# In basic syntax, these are literal when bare and special when escaped.
_SWAPPED_IN_BASIC_SYNTAX = "(){}|+?"


def from_perl(regex: str) -> str:
    """Translate Perl's or ripgrep's syntax. Only POSIX classes and word edges need to change for Python."""
    regex = re.sub(_CLASS, lambda match: _class_members(match["name"]), regex)
    return re.sub(r"\\.", lambda escape: _WORD_EDGES.get(escape[0], escape[0]), regex)


def from_posix(regex: str, extended: bool) -> str:
    """Translate the "basic" syntax of plain `grep`, or that of `grep -E` if `extended`."""
    tokens = _TOKEN.findall(regex)
    if not extended:
        tokens = _escape_literal_anchors([_as_extended(token) for token in tokens])
    # The first token has no previous one. It is given "(", since a regex starts the same way as a group.
    return "".join(
        _translate_token(previous, token, extended) for previous, token in pairwise(["(", *tokens])
    )


def _as_extended(token: str) -> str:
    r"""Return a token of basic syntax as extended syntax writes it. For example, `\(` and `(` swap."""
    character = token[-1]  # without any backslash before it
    if character not in _SWAPPED_IN_BASIC_SYNTAX:
        return token
    is_escaped = token.startswith("\\")
    return character if is_escaped else "\\" + character


def _escape_literal_anchors(tokens: list[str]) -> list[str]:
    """Escape each `^` and `$` that basic syntax reads as a plain character, as in `a^b` or `a$b`.

    `^` is an anchor only at the start of a branch, and `$` only at the end. A branch is the whole regex, a group,
    or one side of a `|`.
    """
    escaped = list(tokens)
    for index, token in enumerate(tokens):
        starts_branch = index == 0 or tokens[index - 1] in ("(", "|")
        ends_branch = index == len(tokens) - 1 or tokens[index + 1] in (")", "|")
        if (token == "^" and not starts_branch) or (token == "$" and not ends_branch):
            escaped[index] = "\\" + token
    return escaped


def _translate_token(previous: str, token: str, extended: bool) -> str:
    r"""Return a token as Python writes it.

    `previous` and `token` are in extended syntax, even if they were converted from basic syntax. `extended`
    says whether the original regex was in extended syntax. Raises Decline for an escape that grep reads as a
    plain letter, such as `\d`, and for an unknown class.
    """
    if token.startswith("[") and len(token) > 1:  # a lone `[` is one that is never closed
        return _translate_brackets(token)
    # A `*` with nothing to repeat is ignored in extended syntax, and literal in basic syntax.
    if token == "*" and previous in ("(", "|", "^"):
        return "" if extended else r"\*"
    if _ESCAPED_PLAIN_LETTER.fullmatch(token):
        raise Decline(
            f"`{token}` is not a character class in this grep syntax, only a letter. Add `-P` to the grep"
        )
    return _WORD_EDGES.get(token, token)


def _translate_brackets(expression: str) -> str:
    """Spell out the classes in a bracket expression, and escape what only Python finds special there."""

    def translate(match: re.Match[str]) -> str:
        if match["name"]:  # a class, such as `[:digit:]`
            return _class_members(match["name"])
        return "\\" + match[0]

    opening = "[^" if expression.startswith("[^") else "["
    between_brackets = expression[len(opening) : -1]
    members = re.sub(rf"{_CLASS}|{_SPECIAL_IN_PYTHON_BRACKETS}", translate, between_brackets)
    return f"{opening}{members}]"


def _class_members(name: str) -> str:
    """Return what `[:name:]` stands for within brackets, such as "0-9". Raises Decline for an unknown name."""
    if name not in _CLASSES:
        raise Decline(f"`[:{name}:]` is not a character class")
    return _CLASSES[name]
