"""A snippet's syntax tree, for someone writing a rule or a query."""

from collections.abc import Iterator

from ast_grep_py import SgNode
from tree_sitter import Node

from tacitlint.lint.syntax import languages, trees, wheels


def of(code: str, language: str) -> str:
    """From the grammar's wheel where there is one, since that also names the fields."""
    grammar = languages.canonical(language)
    if grammar in languages.BUILT_IN and not wheels.is_installed(grammar):
        return "\n".join(_built_in(trees.parse(code, grammar), ""))
    return "\n".join(_from_wheel(wheels.parse(code, grammar), "", None))


def _built_in(node: SgNode, indent: str) -> Iterator[str]:
    yield f"{indent}{node.kind()}{'' if node.named_children() else f' {node.text()!r}'}"
    for child in node.named_children():
        yield from _built_in(child, indent + "  ")


def _from_wheel(node: Node, indent: str, field: str | None) -> Iterator[str]:
    text = "" if node.named_children else f" {(node.text or b'').decode()!r}"
    yield f"{indent}{f'{field}: ' if field else ''}{node.type}{text}"
    for index, child in enumerate(node.named_children):
        yield from _from_wheel(child, indent + "  ", node.field_name_for_named_child(index))
