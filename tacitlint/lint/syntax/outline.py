"""Show a snippet's syntax tree, for someone who is writing a rule or a query."""

from collections.abc import Iterator

from ast_grep_py import SgNode
from tree_sitter import Node

from tacitlint.lint import workers
from tacitlint.lint.syntax import languages, trees, wheels

_INDENT = "  "


def render(code: str, language: str) -> str:
    """Return a snippet's syntax tree as indented text, one named node a line."""
    grammar = languages.canonical(language)  # `py` becomes `python`
    # A parser may crash its process, so it runs in a forked one.
    return workers.call(lambda: _render(code, grammar), subject="the snippet")


def _render(code: str, grammar: str) -> str:
    """Render with the `tree-sitter-<name>` wheel if possible: unlike ast-grep, it gives the names of fields."""
    ast_grep_has_grammar = grammar in languages.BUILT_IN
    if ast_grep_has_grammar and not wheels.is_installed(grammar):
        lines = _ast_grep_lines(trees.parse(code, grammar))
    else:  # if the wheel is missing too, this raises a UserError that says how to install it
        lines = _tree_sitter_lines(wheels.parse(code, grammar))
    return "\n".join(lines)


def _ast_grep_lines(node: SgNode, indent: str = "") -> Iterator[str]:
    children = node.named_children()
    if children:
        yield f"{indent}{node.kind()}"
    else:
        yield f"{indent}{node.kind()} {node.text()!r}"
    for child in children:
        yield from _ast_grep_lines(child, indent + _INDENT)


def _tree_sitter_lines(node: Node, indent: str = "", field: str | None = None) -> Iterator[str]:
    label = f"{field}: {node.type}" if field else node.type
    if node.named_children:
        yield f"{indent}{label}"
    else:
        text = (node.text or b"").decode()
        yield f"{indent}{label} {text!r}"
    for index, child in enumerate(node.named_children):
        yield from _tree_sitter_lines(child, indent + _INDENT, node.field_name_for_named_child(index))
