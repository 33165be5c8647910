"""Derive tokens from an ast-grep rule, with which the prefilter rules a text out before it is parsed.

A token is a name with the punctuation that must be next to it, as `(before, name, after)`.
An empty `before` or `after` allows anything.
A group is a list of tokens. A match contains at least one token from every group.
"""

import re
from collections.abc import Iterable

from tacitlint.core.schema import Table
from tacitlint.lint.prefilter import Token

# Only these grammars get tokens. In others a call may lack its brackets, or a member may be reached with
# something other than a dot.
_GRAMMARS_WITH_C_LIKE_CALLS = {"python", "javascript", "typescript", "tsx", "go", "java", "csharp", "rust"}

_ONLY_NAMES_AND_CALLS = re.compile(r"[\w$.,=() ]+", re.ASCII)
_NAME = re.compile(
    r"""
    (?: (?<=\w) (?P<before>\.) | (?<![\w$.]) )  # after a dot, or on its own; no metavariable
    (?P<name> [A-Za-z_]\w* )
    (?= (?P<after>[.(]) | [ ,)] | $ )
    """,
    re.VERBOSE,
)
_LAST_ARGUMENT = re.compile(r", ?([A-Za-z_]\w*)\)")


def required_tokens(rule: Table, grammars: Iterable[str]) -> list[list[Token]]:
    """Return the groups of tokens that a rule requires, or [] unless all the grammars write calls as C does."""
    if not _GRAMMARS_WITH_C_LIKE_CALLS.issuperset(grammars):
        return []
    return _groups(rule)


def _groups(rule: Table) -> list[list[Token]]:
    """Return the groups of tokens that a rule requires.

    Relations such as `inside` add no group, since what they match may lie outside the reported node.
    """
    groups = []
    for part in rule.get("all", []):
        groups += _groups(part)
    groups += _groups_of_alternatives(rule.get("any", []))
    pattern = rule.get("pattern")
    if isinstance(pattern, str):
        groups += [[token] for token in _pattern_tokens(pattern)]
    return groups


def _groups_of_alternatives(rules: list[Table]) -> list[list[Token]]:
    """Return the groups of tokens that an `any` of these rules requires."""
    alternatives = [_groups(rule) for rule in rules]
    if not alternatives or not all(alternatives):
        return []  # if one alternative requires no token, neither does the `any`
    if len(alternatives) == 1:
        return alternatives[0]
    # Take one group from each alternative, and merge them. Whichever alternative matches, the match then
    # contains a token of the merged group.
    merged = []
    for groups in alternatives:
        merged += groups[0]
    return [merged]


def _pattern_tokens(pattern: str) -> list[Token]:
    """Return the tokens that every match of a pattern contains, longest name first.

    A name gives a token if it is next to a dot, before a call's `(`, or the last of several arguments.
    A pattern with anything but names and calls, such as a string or a `+`, gives [].
    `os.getenv($A)` gives `(".", "getenv", "(")` and `("", "os", ".")`. `$F($A, x)` gives `(",", "x", ")")`.
    """
    if not _ONLY_NAMES_AND_CALLS.fullmatch(pattern):
        return []
    tokens: list[Token] = []
    for before, name, after in _NAME.findall(pattern):
        if before or after:
            tokens.append((before, name, after))
    if "$$" not in pattern:  # `f($$$, x)` may match `f(x)`, which has no comma
        tokens += [(",", name, ")") for name in _LAST_ARGUMENT.findall(pattern)]
    return sorted(tokens, key=_name_length, reverse=True)


def _name_length(token: Token) -> int:
    _, name, _ = token
    return len(name)
