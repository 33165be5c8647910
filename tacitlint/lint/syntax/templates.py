"""Fill in the `fix` of a pattern from one of its matches."""

from __future__ import annotations

from tacitlint.core.finding import Edit
from tacitlint.lint.syntax.trees import span, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ast_grep_py import SgNode


def fill(template: list[str], node: SgNode, text: str) -> Edit | tuple[()]:
    """`template` has text and metavariables in turn. No edit where one is unbound, or a comment would be lost."""
    start, end = span(node)
    line = text[text.rfind("\n", 0, start) + 1 : start]
    indent = line[: len(line) - len(line.lstrip())]
    literals = [part.replace("\n", "\n" + indent) for part in template[::2]]
    result = literals[0]
    for name, following in zip(template[1::2], literals[1:], strict=True):
        value = captured(name, node, text)
        if value is None:
            return ()
        if following.lstrip().startswith(","):  # neither no arguments nor a trailing comma may double it
            value = value.removesuffix(",")
            following = following if value else following.lstrip()[1:].lstrip()
        elif not value:
            result = result.rstrip(" ").removesuffix(",")
        result += value + following
    if any("comment" in inner.kind() and inner.text() not in result for inner in walk(node)):
        return ()
    return Edit(start, end, result)


def captured(name: str, node: SgNode, text: str) -> str | None:
    if not name.startswith("$$$"):
        own = node.get_match(name.lstrip("$"))
        return own.text() if own else None
    nodes = node.get_multiple_matches(name[3:])
    return text[span(nodes[0])[0] : span(nodes[-1])[1]] if nodes else ""
