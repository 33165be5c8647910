"""Fill in the `fix` of a pattern from one of its matches."""

from __future__ import annotations

from ast_grep_py import SgNode

from tacitlint.core.finding import Edit
from tacitlint.lint.syntax.trees import span, walk

# Ends of node kinds, which the grammars name much alike.
_OPERATIONS = (
    *("_operator", "binary", "await", "lambda", "arrow_function", "conditional_expression"),
    *(
        f"{own}_expression"
        for own in ("binary", "unary", "ternary", "as", "cast", "assignment", "await", "named")
    ),
)
_POSTFIX = (
    *("attribute", "subscript", "call", "access", "method_invocation"),
    *(f"{own}_expression" for own in ("call", "member", "selector", "access", "subscript", "index", "field")),
)
_LISTS_OF_STATEMENTS = (
    *("module", "program", "source_file", "block", "_body", "_case", "_element", "decorated_definition"),
    *("statement_list", "statements", "compound_statement", "body_statement", "global_statement"),
)


def fill(template: list[str], node: SgNode, text: str) -> Edit | tuple[()]:
    """`template` has text and metavariables in turn. No edit where one is unbound, or a comment would be lost."""
    if template == [""]:
        return _deletion(node)
    if node.kind() == "comparison_operator" and len(node.named_children()) > 2:
        return ()  # ast-grep matches the start of a chain, and its end would be lost
    start, end = span(node)
    line = text[text.rfind("\n", 0, start) + 1 : start]
    indent = line[: len(line) - len(line.lstrip())]
    literals = [part.replace("\n", "\n" + indent) for part in template[::2]]
    result = literals[0]
    for name, following in zip(template[1::2], literals[1:], strict=True):
        value = captured(name, node, text)
        if value is None:
            return ()
        if name.startswith("$$$") and result.endswith("(") and following.startswith(")"):
            value = _with_layout(node.get_multiple_matches(name[3:])) or value
        own = None if name.startswith("$$$") else node.get_match(name.lstrip("$"))
        if own and own.kind().endswith(_OPERATIONS) and not _stands_apart(result, following):
            value = f"({value})"
        if following.lstrip().startswith(","):  # neither no arguments nor a trailing comma may double it
            value = value.removesuffix(",")
            following = following if value else following.lstrip()[1:].lstrip()
        elif not value:
            result = result.rstrip(" ").removesuffix(",")
        result += value + following
    if any("comment" in inner.kind() and inner.text() not in result for inner in walk(node)):
        return ()
    return Edit(start, end, f"({result})" if _needs_brackets(result, node) else result)


def _needs_brackets(code: str, place: SgNode) -> bool:
    parent = place.parent() or place
    if code.startswith("{") and parent.kind() == "arrow_function":
        return True
    if place.kind().endswith(_OPERATIONS):  # it was an operation before, and only its like competes with it
        operator = parent.field("operator")
        return parent.kind() == place.kind() and (
            not operator or operator.text() not in ("&&", "||", "and", "or")
        )
    return parent.kind().endswith(_OPERATIONS + _POSTFIX) and _has_operator(code)


def _with_layout(nodes: list[SgNode]) -> str:
    """All that stands between a pair of brackets, if the nodes are that."""
    holder = nodes[0].parent() if nodes else None
    inner = {span(own) for own in holder.named_children() if "comment" not in own.kind()} if holder else set()
    return (
        holder.text()[1:-1] if holder and holder.text()[0] == "(" and inner <= set(map(span, nodes)) else ""
    )


def _stands_apart(before: str, after: str) -> bool:
    """Whether an operation keeps its meaning between two texts."""
    is_opened = before.rstrip().endswith((*"([{,", " =", "return")) or not before.strip()
    return is_opened and after.lstrip()[:1] in ")]},;"


def _has_operator(code: str) -> bool:
    """Outside all brackets."""
    depth = 0
    for char in code.removeprefix("new ").replace("->", "."):
        depth += (char in "([{") - (char in ")]}")
        if not depth and char in " +-*/%<>=|&^?":
            return True
    return False


def _deletion(node: SgNode) -> Edit | tuple[()]:
    """Only one of a list may go. Without the body of an `if`, the next statement would take its place."""
    parent = node.parent()
    whole = parent if parent and parent.kind() == "expression_statement" else node
    holder = whole.parent()
    has_comment = any("comment" in inner.kind() for inner in walk(whole) if inner != whole)
    return (
        Edit(*span(whole), "")
        if holder and holder.kind().endswith(_LISTS_OF_STATEMENTS) and not has_comment
        else ()
    )


def captured(name: str, node: SgNode, text: str) -> str | None:
    if not name.startswith("$$$"):
        own = node.get_match(name.lstrip("$"))
        return own.text() if own else None
    nodes = node.get_multiple_matches(name[3:])
    return text[span(nodes[0])[0] : span(nodes[-1])[1]] if nodes else ""
