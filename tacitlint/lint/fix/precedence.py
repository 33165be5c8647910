"""Decide whether code needs brackets to keep its meaning when a fix moves it.

There is no table of operators for each language. When in doubt, the code gets brackets.
"""

import re

from ast_grep_py import SgNode

# Suffixes of the node kinds for operations. The grammars name them much alike, so one list serves all.
_OPERATION_SUFFIXES = (
    "_operator",
    "binary",
    "await",
    "lambda",
    "arrow_function",
    "as_expression",
    "assignment_expression",
    "await_expression",
    "binary_expression",
    "cast_expression",
    "conditional_expression",
    "named_expression",
    "ternary_expression",
    "unary_expression",
)
# Calls, members and indexes, which bind tighter than any operator.
_POSTFIX_SUFFIXES = (
    "access",
    "attribute",
    "call",
    "method_invocation",
    "subscript",
    "access_expression",
    "call_expression",
    "field_expression",
    "index_expression",
    "member_expression",
    "selector_expression",
    "subscript_expression",
)
# Operations that bind less tightly than arithmetic and comparisons.
_LOOSE_KINDS = (
    "arrow_function",
    "assignment_expression",
    "augmented_assignment_expression",
    "conditional_expression",
    "lambda",
    "named_expression",
    "not_operator",
    "ternary_expression",
)
_LOGICAL_OPERATORS = ("&&", "||", "and", "or")
# The logical and conditional operators, which bind less tightly than the others.
_LOOSE_OPERATOR = re.compile(r"&&|\|\||\?\?|\?(?!\.)|\b(?:and|or|if)\b")
_OPERATOR_CHARACTERS = " +-*/%<>=|&^?"  # the space is for words such as `in`

# An expression that follows one of these openers and precedes one of these closers needs no brackets.
_EXPRESSION_OPENERS = ("(", "[", "{", ",", " =", "return")
_EXPRESSION_CLOSERS = (")", "]", "}", ",", ";")


def operand_needs_brackets(before: str, operand: SgNode, after: str) -> bool:
    """Return whether a captured node needs brackets when a template puts it between `before` and `after`.

    `a + b` needs them as the `$X` of `$X * 2`, but not of `f($X)`.
    """
    if not operand.kind().endswith(_OPERATION_SUFFIXES):
        return False
    before, after = before.rstrip(), after.lstrip()
    is_open_before = not before or before.endswith(_EXPRESSION_OPENERS)
    is_closed_after = not after or after.startswith(_EXPRESSION_CLOSERS)
    return not (is_open_before and is_closed_after)


def replacement_needs_brackets(code: str, replaced: SgNode) -> bool:
    """Return whether code needs brackets when it takes the place of a node."""
    parent = replaced.parent() or replaced
    if code.startswith("{") and parent.kind() == "arrow_function":
        return True  # it would be read as the function's block
    unbracketed_code = _outside_brackets(code)
    has_operator = any(character in _OPERATOR_CHARACTERS for character in unbracketed_code)
    replaces_operation = replaced.kind().endswith(_OPERATION_SUFFIXES)
    if parent.kind().endswith(_POSTFIX_SUFFIXES):
        # `f(a).x` becomes `(a + b).x`. But if an operation stood here without brackets, as in `d[a * b]`,
        # the place is an index or an argument, which needs none.
        return has_operator and not replaces_operation
    if not parent.kind().endswith(_OPERATION_SUFFIXES):
        return False  # no operator stands next to it
    if replaces_operation and _binds_loosely(parent):
        # Only a loose operator other than the parent's own could regroup the code. So in `ok && x == 0`,
        # `x == 0` may become `x === 0` or `f(x) && g(x)` as it is, while `f(x) || g(x)` needs brackets.
        loose_operators = _LOOSE_OPERATOR.findall(unbracketed_code)
        return any(operator != _operator_of(parent) for operator in loose_operators)
    # The parent may bind more tightly than the new operator: `c - a * 2` becomes `c - (a + a)`.
    return has_operator


def _binds_loosely(operation: SgNode) -> bool:
    """True for an operation in which arithmetic and comparisons need no brackets, such as `a && b` or `a = b`."""
    return operation.kind() in _LOOSE_KINDS or _operator_of(operation) in _LOGICAL_OPERATORS


def _operator_of(operation: SgNode) -> str:
    operator = operation.field("operator")
    return operator.text() if operator else ""


def _outside_brackets(code: str) -> str:
    """Return the code that no brackets enclose: `f(a + b) * c` gives `f * c`.

    A leading `new ` is dropped and `->` becomes `.`, so that neither looks like an operator.
    """
    outside = []
    depth = 0
    for character in code.removeprefix("new ").replace("->", "."):
        if character in "([{":
            depth += 1
        elif character in ")]}":
            depth -= 1
        elif depth == 0:
            outside.append(character)
    return "".join(outside)
