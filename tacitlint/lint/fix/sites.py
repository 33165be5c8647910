"""Work out which code a replacement changes, and which nodes around it must stay as they are."""

import re
from typing import NamedTuple

from tacitlint.lint.fix.node_index import Node, NodeIndex
from tacitlint.lint.fix.replacement import Replacement, Span

# In these, a regex's fix may well be meant to change the structure, as in making a line a heading.
DATA_AND_MARKUP = ("css", "html", "json", "markdown", "yaml")

DOTTED_NAME = re.compile(r"[^\W\d]\w*(\.[^\W\d]\w*)*")
_QUOTED_KINDS = re.compile("string|comment|heredoc")
_REST_OF_LINE_IS_BLANK = re.compile(r"[ \t]*(\n|\Z|#|//|--|;|})")


class Site(NamedTuple):
    """The place of a replacement in the tree before the fix."""

    span: Span  # of the whole nodes that it changes
    nodes: list[Node]  # those nodes, or the statement that is one of them plus a `;`
    neighbours: list[Node]  # the nodes just before and after them
    ancestors: list[Node]  # up to the first that reaches past them on both sides

    @property
    def statement_span(self) -> Span:
        """`span`, with the `;` that makes it a statement, if there is one."""
        return Span(self.nodes[0].span.start, self.nodes[-1].span.end)


def find(replacement: Replacement, tree: NodeIndex) -> Site | None:
    """Return a replacement's site, or None if there is no shape to keep, so that only the syntax matters."""
    edit = replacement.edit
    span = Span(edit.start, edit.end).trimmed(tree.text)
    if span.is_empty or (tree.grammar in DATA_AND_MARKUP and not replacement.is_of_node):
        return None
    if _is_rename(span, edit.text, tree):
        return None
    nodes = tree.nodes_at(span)
    if not replacement.is_of_node or not nodes:  # as with a regex's match, which may start and end anywhere
        nodes = _nodes_changed_by_text_edit(span, edit.text, tree)
    if nodes[0].parent is None:  # the root, which has nothing around it
        return None
    if not replacement.is_of_node and _is_in_broken_code(nodes[0], tree):
        return None
    span = Span(nodes[0].span.start, nodes[-1].span.end)
    if len(nodes) == 1:
        nodes = [_with_semicolon(nodes[0].outermost())]  # of the nodes with this span, the highest
    # Plain text, as between two tags, is no neighbour: it merges with the text that comes next to it.
    neighbours = [node for node in (nodes[0].before(), nodes[-1].after()) if node and not _is_text(node)]
    return Site(span, nodes, neighbours, _ancestors(nodes))


def _is_rename(span: Span, new_text: str, tree: NodeIndex) -> bool:
    """True if one name, which may be dotted, takes the place of all or part of another. A keyword is no name."""
    node = tree.enclosing(span)
    if not node.is_named or not DOTTED_NAME.fullmatch(new_text):
        return False
    return DOTTED_NAME.fullmatch(tree.text, *node.span) is not None


def _nodes_changed_by_text_edit(span: Span, new_text: str, tree: NodeIndex) -> list[Node]:
    """Return the nodes that fill a span, or else the node that it is a part of: `a == b` for `== b`."""
    nodes = tree.nodes_at(span)
    if nodes and _can_stand_alone(nodes, new_text, tree.text):
        holder = nodes[0]
    else:
        holder = tree.enclosing(span)
        if holder.span == span:  # the span is a node that cannot stand alone, such as an operator
            holder = holder.outermost().parent or holder
        nodes = [holder]
    while holder.parent and _QUOTED_KINDS.search(holder.parent.kind):  # a string's parts may split or merge
        holder = holder.parent
        nodes = [holder]
    return nodes


def _can_stand_alone(nodes: list[Node], new_text: str, text: str) -> bool:
    """Return whether a text edit of these nodes is about them, and not about the node that they are in."""
    # An edit of an operator or a keyword is about the node that it is in. That does not go for a `;`, nor for
    # a keyword that is all of a named node, as the type `any` is.
    if any(node.outermost().is_token and node.text != ";" for node in nodes):
        return False
    end = nodes[-1].span.end
    if text.startswith("(", end):  # `Date` to `new Date` is about the call
        return False
    if new_text.strip():
        return True
    # A deletion stands alone only if it ends a statement. Deleting the `sudo` of `sudo make` is about the command.
    return text[end - 1] in ";}" or _REST_OF_LINE_IS_BLANK.match(text, end) is not None


def _is_in_broken_code(node: Node, tree: NodeIndex) -> bool:
    """True if a node has no shape to keep: the parser gave up on what holds it, or missed a token after it."""
    parent = node.outermost().parent or node
    grandparent = parent.parent or parent
    if "ERROR" in (parent.kind, grandparent.kind):
        return True
    missing_token = Span(node.span.end, node.span.end)  # such an error has an empty span
    return missing_token in tree.errors


def _with_semicolon(node: Node) -> Node:
    """Return the statement `f();` for its node `f()`. Return any other node as it is."""
    parent = node.parent
    if parent and len(parent.children) == 2 and parent.children[0] is node and parent.children[1].kind == ";":
        return parent.outermost()
    return node


def _is_text(node: Node) -> bool:
    """True for plain text in markup, such as a `jsx_text`."""
    return node.kind.endswith("text")


def _ancestors(nodes: list[Node]) -> list[Node]:
    """Return the ancestors of some siblings, up to the first that reaches past them on both sides."""
    start, end = nodes[0].span.start, nodes[-1].span.end
    ancestors = []
    ancestor = nodes[0].parent
    while ancestor and ancestor.parent:  # the root is left out, since no fix can change it
        ancestors.append(ancestor)
        if ancestor.span.start < start and end < ancestor.span.end:
            break
        ancestor = ancestor.parent
    return ancestors
