"""grep's regular expressions as Python's."""

import re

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
_WORD_EDGES = {r"\<": r"\b(?=\w)", r"\>": r"\b(?<=\w)"}
_TOKEN = re.compile(r"\[\^?\]?(?:\[:\w+:\]|[^]])*\]|\\.|.", re.DOTALL)


def fixed(text: str) -> str:
    return re.sub(r"[][\\.^$*+?{}()|]", r"\\\g<0>", text)


def from_perl(regex: str) -> str:
    """Perl's and ripgrep's syntax is Python's, but for POSIX classes and word edges."""
    regex = re.sub(r"\[:(\w+):\]", lambda found: _class(found[1]), regex)
    return re.sub(r"\\.", lambda found: _WORD_EDGES.get(found[0], found[0]), regex)


def from_posix(regex: str, extended: bool) -> str:
    tokens = _TOKEN.findall(regex)
    if not extended:  # basic syntax has these the other way round: bare is literal, escaped is special
        swapped = {char: "\\" + char for char in "(){}|+?"}
        swapped |= {escaped: char for char, escaped in swapped.items()}
        tokens = [swapped.get(token, token) for token in tokens]
    parts = []
    for previous, token, following in zip(["(", *tokens], tokens, [*tokens[1:], ")"], strict=False):
        opens, closes = previous in ("(", "|"), following in (")", "|")
        if token[0] == "[" and len(token) > 1:
            parts.append(_bracket(token))
        elif token == "*" and (opens or previous == "^"):
            parts.append("" if extended else r"\*")
        elif not extended and ((token == "^" and not opens) or (token == "$" and not closes)):
            parts.append("\\" + token)
        elif re.fullmatch(r"\\[ac-rtvx-zAC-RT-VX-Z]", token):
            raise Decline(f"`{token}` is no class in this grep syntax, only a letter. Add `-P` to the grep")
        else:
            parts.append(_WORD_EDGES.get(token, token))
    return "".join(parts)


def _bracket(token: str) -> str:
    """Inside brackets POSIX has no escapes."""
    opening = "[^" if token.startswith("[^") else "["
    body = token[len(opening) : -1]
    return (
        opening
        + re.sub(r"\[:(\w+):\]|[][\\&~|]", lambda f: _class(f[1]) if f[1] else "\\" + f[0], body)
        + "]"
    )


def _class(name: str) -> str:
    if name not in _CLASSES:
        raise Decline(f"`[:{name}:]` is not a character class")
    return _CLASSES[name]
