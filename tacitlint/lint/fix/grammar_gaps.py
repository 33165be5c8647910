"""The known places where a grammar accepts code that its language rejects, or reads in another way.

Everywhere else, a fix trusts the parser.
"""

import re
from itertools import takewhile
from typing import NamedTuple

from tacitlint.lint.fix.node_index import Node
from tacitlint.lint.syntax import trees

_NEVER = "(?!)"
# Symbols and casts, but not those that assign, label, select a member or separate the parts of a lambda.
_ANY_OPERATOR = r"(?!(=|:|\.|->|<-|=>|::|\?\.|\|)$)[-+*/\\%<>=!&|^~?:.$@]+|as[?!]?|is|`"
_POSTFIX = r"[.\[(]|\?\."
_EQUALITY = r"[=!]==?|<>|<=>|[=!]~"
_ORDER = r"[<>]=?"


class _Clash(NamedTuple):
    """Code with an `operator` needs brackets in any of three places. Each field is a regex."""

    operator: str
    before: str = _NEVER  # the token before the code
    after: str = _NEVER  # the token after it
    parent: str = _NEVER  # the kind of the node that holds it


def _beside(operator: str, neighbour: str) -> _Clash:
    return _Clash(operator, before=neighbour, after=neighbour)


_NO_CHAINED_COMPARISON = [_beside(_EQUALITY, _EQUALITY), _beside(_ORDER, _ORDER)]
_NO_MIXED_COMPARISON = [*_NO_CHAINED_COMPARISON, _beside(_EQUALITY, _ORDER), _beside(_ORDER, _EQUALITY)]
# The grammars accept `a || b = c` and `a || () => b`.
_TOO_LOOSE_FOR_AN_OPERAND = _Clash(r"[-+*/%&|^]?=|=>|yield", parent="(binary|unary|await)_expression")
_JAVASCRIPT = [_beside(r"\?\?", r"&&|\|\|"), _beside(r"&&|\|\|", r"\?\?"), _TOO_LOOSE_FOR_AN_OPERAND]
_TYPESCRIPT = [*_JAVASCRIPT, _beside("<", "<")]
_POSTFIX_BINDS_TIGHTEST = _Clash(rf"{_ANY_OPERATOR}|\|", after=_POSTFIX)  # in `a + b[0]`, only `b` is indexed

_CLASHES = {
    "c": [_TOO_LOOSE_FOR_AN_OPERAND],
    "cpp": [_TOO_LOOSE_FOR_AN_OPERAND],
    "csharp": [_TOO_LOOSE_FOR_AN_OPERAND],
    "dart": _NO_CHAINED_COMPARISON,
    "haskell": [_beside(rf"{_ANY_OPERATOR}|\.", rf"{_ANY_OPERATOR}|\.")],  # the grammar has no precedence
    "hcl": [_POSTFIX_BINDS_TIGHTEST],
    "java": [_TOO_LOOSE_FOR_AN_OPERAND],
    "javascript": _JAVASCRIPT,
    "nix": _NO_CHAINED_COMPARISON,
    "php": [*_NO_CHAINED_COMPARISON, _Clash(r"\?", after=r"\?"), _Clash(r"[-+!~]", after=r"\*\*")],
    "python": [
        _beside(r"\^", "&"),  # the grammar has these two the wrong way round
        _Clash(r"\*\*", before="await"),
        _Clash(":=", after="if"),
    ],
    "ruby": [_beside(_EQUALITY, _EQUALITY), _Clash("and|or", parent="argument_list|array|pair|conditional")],
    "rust": [*_NO_MIXED_COMPARISON, _Clash("as", after=f"<<?|{_POSTFIX}")],
    "scala": [_POSTFIX_BINDS_TIGHTEST],
    "solidity": [_POSTFIX_BINDS_TIGHTEST],
    "swift": [  # the grammar has the precedence of many operators wrong
        _beside(rf"{_ANY_OPERATOR}|\|", rf"{_ANY_OPERATOR}|\|"),
        _Clash("try|await", after=_POSTFIX),
        _POSTFIX_BINDS_TIGHTEST,
    ],
    "tsx": _TYPESCRIPT,
    "typescript": _TYPESCRIPT,
    "zig": _NO_MIXED_COMPARISON,
}
_BASH_BODY_CLOSERS = (";", "fi", "elif", "else", "done", "}", ")")
_JAVASCRIPT_GRAMMARS = ("javascript", "tsx", "typescript")
_JAVASCRIPT_LITERALS = ("object", "function_expression", "class")


def needs_brackets(node: Node, grammar: str) -> bool:
    """Return whether a node needs brackets although the parser takes it for a whole."""
    before, after = _edge_token(node.before(), index=-1), _edge_token(node.after(), index=0)
    if grammar in _JAVASCRIPT_GRAMMARS and _javascript_needs_brackets(node, before, after):
        return True
    if grammar in ("c", "cpp") and before == "sizeof":
        return node.kind == "cast_expression"  # `sizeof (char) a` would be the size of the type
    if grammar == "go" and node.file_text.startswith(("--", "++"), node.span.start - 1):
        return True  # `--a` is no double negation
    parent = node.outermost().parent or node
    for clash in _CLASHES.get(grammar, []):
        is_in_place = (
            re.fullmatch(clash.before, before)
            or re.fullmatch(clash.after, after)
            or re.fullmatch(clash.parent, parent.kind)
        )
        if is_in_place and any(re.fullmatch(clash.operator, token) for token in _exposed_operators(node)):
            return True
    return False


def may_be_misparsed(node: Node, grammar: str) -> bool:
    """Return whether a node of the file as it stands may not be the piece of code that the language sees."""
    return any(needs_brackets(part, grammar) for part in [node, *node.children[:1]])


def is_object_read_as_block(node: Node, grammar: str) -> bool:
    """True for the `{a: 1}` of `() => {a: 1}`, which JavaScript reads as a function's body."""
    if grammar not in _JAVASCRIPT_GRAMMARS or node.kind != "statement_block":
        return False
    follows_arrow = _edge_token(node.before(), index=-1) == "=>"
    return follows_arrow and not trees.count_errors(trees.parse(f"({node.text})", grammar))


def forbids_deleting_after(before: Node, grammar: str) -> bool:
    """Return whether deleting what followed a node did harm that the parser does not see."""
    if grammar == "rust":
        return before.kind == "attribute_item"  # it would apply to the next statement
    if grammar == "bash":  # a body must not be empty
        opens_body = _edge_token(before, index=-1) in ("then", "else", "do", "{", "(")
        return opens_body and _edge_token(before.after(), index=0) in _BASH_BODY_CLOSERS
    return False


def _javascript_needs_brackets(node: Node, before: str, after: str) -> bool:
    """True for the `-a` of `-a ** 2`, and for a statement that starts with `{a: 1}`."""
    if after == "**" and node.kind in ("unary_expression", "await_expression"):
        return True
    statement_starts_here = any(
        holder.kind == "expression_statement"
        for holder in takewhile(lambda holder: holder.span.start == node.span.start, node.lineage())
    )
    if before != "=>" and not statement_starts_here:
        return False
    first = node
    while first.children and first.kind not in _JAVASCRIPT_LITERALS:
        first = first.children[0]
    return first.kind == "object" or (statement_starts_here and bool(first.children))


def _edge_token(node: Node | None, index: int) -> str:
    """Return the text of a node's first token (`index=0`) or last (`index=-1`). Return "" for no node."""
    while node and node.children:
        node = node.children[index]
    return node.text if node else ""


def _exposed_operators(node: Node) -> list[str]:
    """Return the tokens of a node, and of its first and last descendants, that no brackets enclose."""
    operators = []
    pending = [node]
    while pending:
        children = pending.pop().children
        if not children or children[0].kind in ("(", "[", "{", "<", '"'):
            continue
        for child in children[:-1]:  # an operator at the end, as in `a!`, binds tightly
            if child.kind in ("(", "[", "{"):
                break
            is_optional_chain = node.file_text.startswith("?.", child.span.start)
            if child.is_token and not is_optional_chain:
                operators.append(child.text)
        pending += {children[0], children[-1]}
    return operators
