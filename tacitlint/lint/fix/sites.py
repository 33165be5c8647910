"""Work out which code a replacement changes, and which nodes around that code must stay as they are.

A replacement comes from a match of a syntax node (`is_of_node`), or else it is a *text edit*, such as a regex's,
which may start and end anywhere. Its *site* is the whole nodes that it changes: `a == b` for an edit of the `==`.
"""

import re
from typing import NamedTuple

from tacitlint.lint.fix.node_index import Node, NodeIndex
from tacitlint.lint.fix.replacement import Replacement, Span

# In these, a regex's fix may well be meant to change the structure, as in making a line a heading.
DATA_AND_MARKUP = ("css", "html", "json", "markdown", "yaml")

DOTTED_NAME = re.compile(r"[^\W\d]\w*(\.[^\W\d]\w*)*")
_QUOTED_KINDS = re.compile("string|comment|heredoc")
# The end of the line, a comment, a `;` or a `}`.
_END_OF_STATEMENT = re.compile(r"[ \t]*(\n|\Z|#|//|--|;|})")


class Site(NamedTuple):
    """The place of a replacement in the tree before the fix."""

    span: Span  # of the whole nodes that it changes
    nodes: list[Node]  # those nodes, or the statement that is one of them plus a `;`
    neighbours: list[Node]  # the nodes just before and after them
    ancestors: list[Node]  # up to the first that has code both before and after them

    @property
    def statement_span(self) -> Span:
        """`span`, with the `;` that makes it a statement, if there is one."""
        return Span(self.nodes[0].span.start, self.nodes[-1].span.end)


def find(replacement: Replacement, tree: NodeIndex) -> Site | None:
    """Return a replacement's site in the tree before the fix.

    Return None if the tree's structure is not to be compared: for an insertion, a rename, a change of the root, or
    a text edit in data, markup or broken code. Such a fix only has to parse.
    """
    edit = replacement.edit
    span = Span(edit.start, edit.end).trimmed(tree.text)
    if span.is_empty or (tree.grammar in DATA_AND_MARKUP and not replacement.is_of_node):
        return None
    if _is_rename(span, edit.text, tree):
        return None
    nodes = tree.nodes_at(span)
    if not replacement.is_of_node or not nodes:
        nodes = _nodes_changed_by_text_edit(span, edit.text, tree)
    if nodes[0].parent is None:  # the root, which has nothing around it
        return None
    if not replacement.is_of_node and _is_in_broken_code(nodes[0], tree):
        return None
    return _site_of(nodes)


def _site_of(nodes: list[Node]) -> Site:
    """Return the site of a replacement that changes these sibling nodes."""
    span = Span(nodes[0].span.start, nodes[-1].span.end)
    if len(nodes) == 1:
        # Several nested nodes may have the same span, such as a call and its statement. Take the outermost.
        nodes = [_with_semicolon(nodes[0].outermost())]
    # Plain text, as between two tags, does not count as a neighbour, since a fix may merge it with other text.
    neighbours = [node for node in (nodes[0].before(), nodes[-1].after()) if node and not _is_text(node)]
    return Site(span, nodes, neighbours, _ancestors(nodes))


def _is_rename(span: Span, new_text: str, tree: NodeIndex) -> bool:
    """True if the span is all or part of a name such as `a` or `a.b`, and the new text is a name too."""
    node = tree.enclosing(span)
    is_keyword_or_symbol = not node.is_named
    if is_keyword_or_symbol or not DOTTED_NAME.fullmatch(new_text):
        return False
    return DOTTED_NAME.fullmatch(tree.text, *node.span) is not None


def _nodes_changed_by_text_edit(span: Span, new_text: str, tree: NodeIndex) -> list[Node]:
    """Return the whole nodes that change when `new_text` replaces a span.

    These are the nodes that fill the span, if they can be edited on their own. Otherwise the result is the one
    node around the span: `a == b` for an edit of `== b`. An edit inside a string changes the whole string.
    """
    nodes = tree.nodes_at(span)
    if nodes and _can_be_edited_alone(nodes, new_text, tree.text):
        holder = nodes[0]
    else:
        holder = tree.enclosing(span)
        if holder.span == span:  # the span is itself a node, such as an operator, so take its parent
            holder = holder.outermost().parent or holder
        nodes = [holder]
    while holder.parent and _QUOTED_KINDS.search(holder.parent.kind):  # a string's parts may split or merge
        holder = holder.parent
        nodes = [holder]
    return nodes


def _can_be_edited_alone(nodes: list[Node], new_text: str, text: str) -> bool:
    """Return False if replacing these nodes with `new_text` changes their parent too. `text` is the file's."""
    # Editing an operator or a keyword changes its parent. A `;` is an exception. So is a keyword that makes up
    # a named node, such as the type `any`: `outermost` gives that node, which is not a token.
    if any(node.outermost().is_token and node.text != ";" for node in nodes):
        return False
    end = nodes[-1].span.end
    if text.startswith("(", end):  # replacing the `Date` of `Date()` with `new Date` changes the call
        return False
    if new_text.strip():
        return True
    # Deleted code must reach the end of a statement. Deleting the `sudo` of `sudo make` changes the whole command.
    return text[end - 1] in ";}" or _END_OF_STATEMENT.match(text, end) is not None


def _is_in_broken_code(node: Node, tree: NodeIndex) -> bool:
    """True if a node's parent or grandparent is a syntax error, or a token is missing right after the node."""
    parent = node.outermost().parent or node
    grandparent = parent.parent or parent
    if "ERROR" in (parent.kind, grandparent.kind):
        return True
    missing_token = Span(node.span.end, node.span.end)  # the error for a missing token has an empty span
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
    """Return the ancestors of some siblings, up to the first with code both before and after the siblings."""
    start, end = nodes[0].span.start, nodes[-1].span.end
    ancestors = []
    ancestor = nodes[0].parent
    while ancestor and ancestor.parent:  # the root is left out, since no fix can change it
        ancestors.append(ancestor)
        if ancestor.span.start < start and end < ancestor.span.end:
            break
        ancestor = ancestor.parent
    return ancestors
