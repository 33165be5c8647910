"""Decide whether code needs brackets to keep its meaning when a fix moves it.

There is no table of operators for each language. When in doubt, the code gets brackets.
"""

from ast_grep_py import SgNode

# Suffixes of the node kinds for operations. The grammars name them much alike, so one list serves all.
_OPERATION_ENDINGS = (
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
_POSTFIX_ENDINGS = (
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
_LOGICAL_OPERATORS = ("&&", "||", "and", "or")
_OPERATOR_CHARACTERS = " +-*/%<>=|&^?"  # the space is for words such as `in`

# An expression that follows one of these openers and precedes one of these closers needs no brackets.
_EXPRESSION_OPENERS = ("(", "[", "{", ",", " =", "return")
_EXPRESSION_CLOSERS = (")", "]", "}", ",", ";")


def operand_needs_brackets(before: str, operand: SgNode, after: str) -> bool:
    """Return whether a captured node needs brackets when a template puts it between `before` and `after`."""
    if not operand.kind().endswith(_OPERATION_ENDINGS):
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
    if replaced.kind().endswith(_OPERATION_ENDINGS):
        # The replaced code was an operation too, so assume that the new code fits without brackets. The
        # exception is a parent of the same node kind, which may bind tighter unless it is `and` or `or`.
        return parent.kind() == replaced.kind() and not _is_logical(parent)
    return parent.kind().endswith(_OPERATION_ENDINGS + _POSTFIX_ENDINGS) and _has_outer_operator(code)


def _is_logical(operation: SgNode) -> bool:
    operator = operation.field("operator")
    return operator is not None and operator.text() in _LOGICAL_OPERATORS


def _has_outer_operator(code: str) -> bool:
    """Return whether code has an operator outside all its brackets. `new` and `->` do not count."""
    depth = 0
    for character in code.removeprefix("new ").replace("->", "."):
        if character in "([{":
            depth += 1
        elif character in ")]}":
            depth -= 1
        elif depth == 0 and character in _OPERATOR_CHARACTERS:
            return True
    return False
