"""Tell whether a match holds code that its pattern does not account for, and that a fix would therefore drop.

ast-grep passes over extra keywords and trailing nodes: `f($A)` matches Ruby's `f(a) { b }`, `$A < $B` matches
Python's `a < b < c`, and `function $F() {}` matches an `async function`.
"""

import re
from collections import Counter

from ast_grep_py import SgNode

from tacitlint.core.schema import Table
from tacitlint.lint.fix import templates
from tacitlint.lint.syntax.patterns import METAVARIABLE
from tacitlint.lint.syntax.trees import is_comment, walk

_TOKEN = re.compile(r"""\w+|[^\s,;()'"\\]""")  # without those that are a matter of layout


def patterns_of(rule: Table) -> list[str]:
    """Return an ast-grep rule's patterns, such that every match is one of them with its metavariables filled in.

    Return [] if that cannot be said, as for a rule that matches by `kind`, or a pattern with a `$_`.
    """
    if "pattern" in rule:
        pattern = rule["pattern"]
        code = pattern if isinstance(pattern, str) else pattern["context"]
        return [code] if all(map(templates.is_capturing, METAVARIABLE.findall(code))) else []
    for part in rule.get("all", []):
        if patterns := patterns_of(part):
            return patterns
    alternatives = [patterns_of(alternative) for alternative in rule.get("any", [])]
    if not all(alternatives):
        return []
    return [pattern for patterns in alternatives for pattern in patterns]


def exists(patterns: list[str], match: SgNode, text: str) -> bool:
    """Return whether a match in a file's `text` has more code than each of the patterns, once that is filled in.

    With no patterns, nothing can be told, and the answer is False.
    """
    for pattern in patterns:
        filled = METAVARIABLE.sub(lambda name: templates.captured(name[0], match, text) or "", pattern)
        if filled == match.text():  # the usual case, which needs no counting
            return False
        comments = " ".join(node.text() for node in walk(match) if is_comment(node))
        # `<=` on counters: the pattern and the comments account for every token of the match.
        if _tokens(match.text()) <= _tokens(f"{filled} {comments}"):
            return False
    return bool(patterns)


def _tokens(code: str) -> Counter[str]:
    """Count the words and symbols of some code."""
    return Counter(_TOKEN.findall(code.casefold()))  # PHP's keywords ignore case
