"""Prepare one ast-grep pattern, such as `print($$$A)`, so that it matches what its author meant."""

import re
from typing import NamedTuple

from ast_grep_py import SgNode

from tacitlint.core.errors import UserError
from tacitlint.lint.syntax import trees

# `$$$A` and `$$$` stand for any number of nodes, `$A` for one, and `$$A` for one that may be punctuation.
METAVARIABLE = re.compile(r"\$\$\$[A-Z_][A-Z0-9_]*|\$\$\$|\$\$?[A-Z_][A-Z0-9_]*")

# Matches the `$$$, x, $$$` in `f($$$, x, $$$)`.
_BETWEEN_MULTI_METAVARIABLES = re.compile(
    r"""
    (?P<left> \$\$\$[A-Z0-9_]* \s*,\s* )
    (?P<middle> (?: (?!\$\$\$) . )+? )
    (?P<right> \s*,\s* \$\$\$[A-Z0-9_]* )
    """,
    re.VERBOSE | re.DOTALL,
)
_STRING_LITERAL = re.compile(r"\"[^\"]*\"|'[^']*'")
_PLACEHOLDER = "META"  # replaces each metavariable, to turn a pattern into sample code

# What ast-grep takes as a `pattern`: code, or a table with the keys `context` and `selector`.
AstGrepPattern = str | dict[str, str]


class PreparedPattern(NamedTuple):
    pattern: AstGrepPattern
    words: list[str]  # the words that every match contains; empty if they are not known for sure


def variants(pattern: str) -> list[str]:
    """Return the pattern, followed by any variants needed to match what its author meant.

    In `f($$$, x, $$$)` ast-grep demands both commas, while people mean `x` in any position. So the variants
    are `f($$$, x)`, `f(x, $$$)` and `f(x)`. Only the first such list in a pattern is varied.
    """
    match = _BETWEEN_MULTI_METAVARIABLES.search(pattern)
    if not match:
        return [pattern]
    left, middle, right = match.group("left", "middle", "right")
    before, after = pattern[: match.start()], pattern[match.end() :]
    argument_lists = [left + middle + right, left + middle, middle + right, middle]
    return [before + arguments + after for arguments in argument_lists]


def prepare(pattern: str, grammar: str) -> PreparedPattern:
    """Return a form of the pattern that works in ast-grep, and the words that every match contains.

    There are two forms: the pattern alone, and the pattern with code around it, which a method or a `catch` needs.
    A form works if it matches a sample, which is the pattern with a plain name in place of each metavariable.
    If neither works, return the pattern unchanged, with no words. Raise a UserError if the sample does not parse
    and the pattern's brackets are unbalanced.
    """
    variable_prefix = "$" if grammar in ("php", "bash") else ""  # their variables are written `$name`
    sample = METAVARIABLE.sub(variable_prefix + _PLACEHOLDER, pattern)  # `print($A)` gives `print(META)`
    # The text that makes the sample a whole file, such as `class W{` and `}` around a method.
    surroundings = trees.find_surroundings(sample, grammar)
    sample_node = trees.parse_fragment(sample, grammar)
    if surroundings is None or sample_node is None:
        # The sample does not parse, but the pattern may still be valid, because a metavariable may stand
        # where a name cannot. So reject only unbalanced brackets.
        _require_balanced_brackets(pattern, grammar)
        return PreparedPattern(pattern, words=[])

    forms: list[AstGrepPattern] = [pattern]
    if surroundings.before or surroundings.after:
        # ast-grep parses the `context`, and uses its node of the kind `selector` as the pattern.
        forms.append({"context": surroundings.wrap(pattern), "selector": sample_node.kind()})
    for form in forms:
        if _matches(form, sample_node):
            # If the node includes some of the surroundings, it has words that a real match need not contain.
            is_just_the_sample = sample_node.text() == sample
            words = _literal_words(sample_node) if is_just_the_sample else []
            return PreparedPattern(form, words)
    return PreparedPattern(pattern, words=[])


def _require_balanced_brackets(pattern: str, grammar: str) -> None:
    code = _STRING_LITERAL.sub("", pattern)
    for opener, closer in [("(", ")"), ("[", "]"), ("{", "}")]:
        if code.count(opener) != code.count(closer):
            raise UserError(
                f"the pattern `{pattern}` is not complete {grammar} code, so it would match nothing. "
                "Close its brackets, and write `$$$` for any arguments."
            )


def _matches(pattern: AstGrepPattern, node: SgNode) -> bool:
    try:
        return node.matches(pattern=pattern)  # type: ignore[arg-type]
    except RuntimeError:  # ast-grep cannot parse the pattern in this form
        return False


def _literal_words(sample: SgNode) -> list[str]:
    """Return the names and keywords in a pattern's sample, without the placeholders.

    If the sample has a comment, return [], which means that the words of a match are not known.
    """
    nodes = list(trees.walk(sample))
    if any(trees.is_comment(node) for node in nodes):
        return []
    tokens = [node.text() for node in nodes if node.is_leaf()]
    return [token for token in tokens if re.fullmatch(r"\w+", token) and _PLACEHOLDER not in token]
