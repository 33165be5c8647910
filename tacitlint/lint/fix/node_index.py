"""Look up the nodes of a syntax tree by their spans, in any grammar that we have."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING

from ast_grep_py import SgNode

from tacitlint.lint.fix.replacement import Span
from tacitlint.lint.source import Source
from tacitlint.lint.syntax import trees

if TYPE_CHECKING:  # slow to import
    import tree_sitter

_SYMBOLS = re.compile(r"[-+*/\\%<>=!&|^~?:.$@]+")
_COMMENT_OPENER = re.compile("/[/*]")


class Node:
    """A syntax node. Its span has no white space at the ends, and its children are read on first use."""

    def __init__(
        self, parsed: "SgNode | tree_sitter.Node", file_text: str, parent: "Node | None" = None
    ) -> None:
        self._parsed = parsed
        self.file_text = file_text
        self.parent = parent
        if isinstance(parsed, SgNode):
            self.kind, self.is_named, span = parsed.kind(), parsed.is_named(), trees.span(parsed)
        else:
            self.kind, self.is_named, span = parsed.type, parsed.is_named, parsed.byte_range
        self.span = Span(*span).trimmed(file_text)

    @cached_property
    def children(self) -> list["Node"]:
        """The children that have any visible text. A statement's trailing comments are moved out to follow it."""
        children = []
        for child in self._read_children():
            children.append(child)
            # With no `;` to end it, JavaScript's `f() // why` is all one statement.
            if child.kind.endswith(("statement", "declaration")):
                children += child._release_trailing_comments()
        return children

    def _read_children(self) -> list["Node"]:
        """Return the parser's children, without blank ones or those that `_release_trailing_comments` cut off."""
        parsed = self._parsed.children() if isinstance(self._parsed, SgNode) else self._parsed.children
        children = (Node(child, self.file_text, parent=self) for child in parsed)
        return [child for child in children if not child.span.is_empty and self.contains(child.span)]

    def _release_trailing_comments(self) -> list["Node"]:
        """Shrink the node so that it ends in code, and return the comments that then follow it as siblings."""
        if not _COMMENT_OPENER.search(self.file_text, *self.span):  # much cheaper than reading the children
            return []
        children = self._read_children()
        comments: list[Node] = []
        while len(children) > 1 and children[-1].is_comment:
            comment = children.pop()
            comment.parent = self.parent
            comments.insert(0, comment)
            self.span = Span(self.span.start, children[-1].span.end)
        return comments

    @property
    def text(self) -> str:
        return self.file_text[self.span.start : self.span.end]

    @property
    def is_comment(self) -> bool:
        return "comment" in self.kind

    @property
    def is_token(self) -> bool:
        """True for a keyword, punctuation or an operator. Some grammars make a named node of an operator."""
        return not self.is_named or _SYMBOLS.fullmatch(self.file_text, *self.span) is not None

    def contains(self, span: Span) -> bool:
        return self.span.start <= span.start and span.end <= self.span.end

    def children_in(self, span: Span) -> list["Node"]:
        """Return the children that overlap a span."""
        first = bisect_right(self.children, span.start, key=attrgetter("span.end"))
        after_last = bisect_left(self.children, span.end, key=attrgetter("span.start"))
        return self.children[first:after_last]

    def first_token(self) -> "Node":
        node = self
        while node.children:
            node = node.children[0]
        return node

    def last_token(self) -> "Node":
        node = self
        while node.children:
            node = node.children[-1]
        return node

    def token_before(self) -> str:
        """Return the text of the token before the node, or "" at the start of the file."""
        before = self.before()
        return before.last_token().text if before else ""

    def token_after(self) -> str:
        """Return the text of the token after the node, or "" at the end of the file."""
        after = self.after()
        return after.first_token().text if after else ""

    def lineage(self) -> Iterator["Node"]:
        """Yield the node, and then its ancestors from the inside out."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def outermost(self) -> "Node":
        """Return the highest ancestor that has this node's span, or else this node. The root does not count.

        For a call that is a whole statement, that is the statement's node.
        """
        node = self
        while node.parent and node.parent.parent and node.parent.span == self.span:
            node = node.parent
        return node

    def before(self) -> "Node | None":
        """Return the largest node that ends just before this one, passing over comments."""
        return self._neighbour(step=-1)

    def after(self) -> "Node | None":
        """Return the largest node that starts just after this one, passing over comments."""
        return self._neighbour(step=1)

    def _neighbour(self, step: int) -> "Node | None":
        """Return the previous (`step=-1`) or next (`step=1`) sibling that is not a comment.

        If the node has none, its parent's siblings are tried, and so on. Return None at the edge of the file.
        """
        for node in self.lineage():
            siblings = node.parent.children if node.parent else []
            node_index = bisect_left(siblings, node.span.start, key=attrgetter("span.start"))
            index = node_index + step
            while 0 <= index < len(siblings):
                if not siblings[index].is_comment:
                    return siblings[index]
                index += step
        return None


class NodeIndex:
    """A parsed file. A search starts where the last one ended, so searches in the order of the text are cheap."""

    def __init__(self, source: Source, grammar: str) -> None:
        self.text = source.text
        self.grammar = grammar
        self._parsed: SgNode | tree_sitter.Node
        if grammar == "sql":  # ast-grep lacks this grammar, so the `tree_sitter` package parses it
            # This parser counts bytes. With `_` for each non-ASCII character, its offsets equal ours.
            self._parsed = Source(source.path, re.sub(r"[^\x00-\x7f]", "_", source.text)).query_tree(grammar)
        else:
            self._parsed = source.tree(grammar)
        self._last_found = Node(self._parsed, self.text)

    def enclosing(self, span: Span) -> Node:
        """Return the innermost node that contains a span, or else the root."""
        # Climb from the previous result until the span is inside, and then go down as far as possible.
        node = self._last_found
        while node.parent and not node.contains(span):
            node = node.parent
        while (children := node.children_in(span)) and children[0].contains(span):
            node = children[0]
        self._last_found = node
        return node

    def nodes_at(self, span: Span) -> list[Node]:
        """Return the one node, or the run of siblings, that fills a span exactly. Return [] if there is none."""
        node = self.enclosing(span)
        if node.span == span and node.parent:  # in place of the root, its children are returned
            return [node]
        run = node.children_in(span)
        if run and (run[0].span.start, run[-1].span.end) == span:
            return run
        return []

    @cached_property
    def errors(self) -> set[Span]:
        """Where the parser skipped text, or found nothing where something must be."""
        if not isinstance(self._parsed, SgNode):
            return set(_tree_sitter_errors(self._parsed))
        # A token that the parser made up has no text, so it matches `^$`.
        suspects = self._parsed.find_all(any=[{"kind": "ERROR"}, {"regex": "^$"}])
        return {Span(*trees.span(node)) for node in suspects if not self._may_be_empty(node)}

    def _may_be_empty(self, node: SgNode) -> bool:
        """True for a node that is no error though it has no text, such as an empty file or string.

        In Markdown, YAML and HTML, any named node but an `ERROR` may be empty.
        """
        if node.kind() == "ERROR" or not node.is_named():
            return False
        return self.grammar in ("markdown", "yaml", "html") or "content" in node.kind() or not node.parent()


def _tree_sitter_errors(root: "tree_sitter.Node") -> Iterator[Span]:
    """Yield the span of each error, and of each missing token, in a tree of the `tree_sitter` package."""
    stack = [root]
    while stack:
        node = stack.pop()
        if node.is_error or node.is_missing:
            yield Span(*node.byte_range)
        stack += [child for child in node.children if child.has_error]
