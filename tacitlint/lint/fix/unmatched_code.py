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

# A word or one symbol. Commas, semicolons, round brackets, quotes and backslashes are left out as mere layout.
_TOKEN = re.compile(r"""\w+|[^\s,;()'"\\]""")


def patterns_of(rule: Table) -> list[str]:
    """Return the patterns that spell out an ast-grep rule's matches. Every match fits at least one of them.

    Return [] if some match cannot be rebuilt from a pattern and its captures. That is so for a rule that matches
    by `kind`, and for a pattern with a `$_`, which captures nothing.
    """
    if "pattern" in rule:
        pattern = rule["pattern"]
        code = pattern if isinstance(pattern, str) else pattern["context"]
        return [code] if all(map(templates.is_capturing, METAVARIABLE.findall(code))) else []
    for part in rule.get("all", []):  # a match fits every part, so the patterns of one part are enough
        if patterns := patterns_of(part):
            return patterns
    alternatives = [patterns_of(alternative) for alternative in rule.get("any", [])]
    if not all(alternatives):
        return []
    return [pattern for patterns in alternatives for pattern in patterns]


def exists(patterns: list[str], match: SgNode, text: str) -> bool:
    """Return whether a match in a file's `text` has code that none of the patterns accounts for.

    Each pattern is filled in with the match's captures, and compared with the match. Return False if there are
    no patterns to compare.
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
