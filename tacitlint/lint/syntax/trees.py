"""Parse whole files and fragments of code with ast-grep's grammars, and move around their trees."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ast_grep_py import SgNode, SgRoot

from tacitlint.core.errors import UserError

_MAX_PARSED_MEGABYTES = 4
MAX_PARSED_CHARACTERS = _MAX_PARSED_MEGABYTES * 2**20

# Templates that turn a fragment into a whole file. The fragment goes at `§`, and `w` and `W` are dummy names.
# They are tried in order.
# Function bodies come first for Go and C, whose top level reads `f(x)` as a conversion or a declaration.
_HOLE = "§"
_C_TEMPLATES = ["void w(){\n§\n}", "void w(){\n§;\n}", "§"]
_JAVA_TEMPLATES = [
    "§",
    "class W{\n§\n}",
    "class W{void w(){\n§\n}}",
    "class W{void w(){\n§;\n}}",
    "class W{W w=\n§;\n}",
    "class W{void w(){try{}\n§\n}}",
]
_JSX_TEMPLATE = "<w>\n§\n</w>"
_JAVASCRIPT_TEMPLATES = ["§", "class W{\n§\n}", "w={\n§\n}", "try{}\n§", _JSX_TEMPLATE]
_FILE_TEMPLATES = {
    "c": _C_TEMPLATES,
    "cpp": _C_TEMPLATES,
    "csharp": _JAVA_TEMPLATES,
    "css": ["§", "w{\n§\n}", "w{\n§;\n}"],
    "dart": ["§", *_C_TEMPLATES],
    "go": ["package w\nfunc w(){\n§\n}\n", "package w\n§\n", "§\n"],
    "java": _JAVA_TEMPLATES,
    "javascript": _JAVASCRIPT_TEMPLATES,
    "json": ["§", "{\n§\n}"],
    "php": ["<?php\n§", "<?php\n§;", "§"],
    "python": ["§", "try: w\n§", "§\ndef w(): w", "§\n    w"],
    "rust": ["§", "fn w(){\n§\n}"],
    "solidity": ["§", "contract W{\n§\n}", "contract W{function w(){\n§;\n}}"],
    "tsx": _JAVASCRIPT_TEMPLATES,
    "typescript": _JAVASCRIPT_TEMPLATES,
    "zig": ["§", "fn w() void {\n§;\n}"],
}


class Surroundings(NamedTuple):
    """The text that a fragment needs around it to be a whole file."""

    before: str
    after: str

    def wrap(self, fragment: str) -> str:
        return self.before + fragment + self.after


def parse(text: str, grammar: str) -> SgNode:
    """Return the root of the text's syntax tree, whose offsets count characters.

    Raise a UserError if the text is too large. The caller puts the file's name in front of the message.
    """
    if len(text) > MAX_PARSED_CHARACTERS:
        raise UserError(f"is larger than the {_MAX_PARSED_MEGABYTES} MB that can be parsed")
    root: SgNode = SgRoot(text, grammar).root()
    return root


def span(node: SgNode) -> tuple[int, int]:
    """Return the offsets of a node's start and end."""
    extent = node.range()
    return extent.start.index, extent.end.index


def start_of(node: SgNode) -> int:
    return node.range().start.index


def end_of(node: SgNode) -> int:
    return node.range().end.index


def is_comment(node: SgNode) -> bool:
    """Return whether a node is a comment. Grammars call it `comment`, `line_comment` and the like."""
    return "comment" in node.kind()


def walk(node: SgNode) -> Iterator[SgNode]:
    """Yield a node and all its descendants, in the order of the text."""
    stack = [node]
    while stack:
        node = stack.pop()
        yield node
        stack.extend(reversed(node.children()))


def path_to(node: SgNode, offset: int) -> Iterator[SgNode]:
    """Yield the descendants of a node that contain an offset, from the outside in."""
    while True:
        children = _children(node)
        index = index_at(children, offset)
        if index is None:
            return
        node = children[index]
        yield node


@lru_cache(maxsize=64)
def _children(node: SgNode) -> list[SgNode]:
    """Return a node's children. Without the cache, each `path_to` would list all the file's statements again."""
    return node.children()


def index_at(siblings: list[SgNode], offset: int) -> int | None:
    """Return the index of the node that contains an offset, if any does."""
    index = bisect_right(siblings, offset, key=start_of) - 1  # the last node that starts at or before it
    return index if index >= 0 and offset < end_of(siblings[index]) else None


def count_errors(root: SgNode) -> int:
    """Count a tree's syntax errors: where the parser skipped text, or made up missing punctuation or a keyword."""
    # `^$` finds the nodes with no text, which include the missing tokens. This is much faster than `walk`.
    suspects = root.find_all(any=[{"kind": "ERROR"}, {"regex": "^$"}])
    return sum(1 for node in suspects if node.kind() == "ERROR" or _is_missing_token(node))


def _is_missing_token(node: SgNode) -> bool:
    """True for punctuation or a keyword that the parser made up to recover from an error. It has no text.

    A named node does not count, even a made-up identifier: valid code has empty ones too, such as a string's content.
    """
    return node.is_leaf() and not node.text() and not node.is_named()


def find_surroundings(fragment: str, grammar: str) -> Surroundings | None:
    """Return the text to put around a fragment so that it parses cleanly, or None if nothing helps."""
    templates = _FILE_TEMPLATES.get(grammar, [_HOLE])
    if fragment.startswith("catch"):
        # Move the templates with a `try` to the front. In another, `catch (e) {}` may parse as a function.
        templates = sorted(templates, key=lambda template: "try" not in template)
    for template in templates:
        surroundings = Surroundings(*template.split(_HOLE))
        if not count_errors(parse(surroundings.wrap(fragment), grammar)):
            return surroundings
    return None


def is_code(fragment: str, grammar: str) -> bool:
    """Return whether a fragment parses as code, and not merely as the text between two JSX tags."""
    surroundings = find_surroundings(fragment, grammar)
    if surroundings is None:
        return False
    needs_jsx_tags = surroundings.wrap(_HOLE) == _JSX_TEMPLATE
    if needs_jsx_tags:  # even prose parses between tags, so accept only an element or an `{expression}`
        return fragment.lstrip().startswith(("<", "{"))
    return True


def parse_fragment(fragment: str, grammar: str) -> SgNode | None:
    """Return the innermost node that holds all of a fragment, or None if it does not parse."""
    fragment = fragment.strip()
    surroundings = find_surroundings(fragment, grammar)
    if surroundings is None:
        return None
    start = len(surroundings.before)
    return _innermost_around(parse(surroundings.wrap(fragment), grammar), start, start + len(fragment))


def _innermost_around(node: SgNode, start: int, end: int) -> SgNode:
    for child in node.named_children():
        if start_of(child) <= start and end <= end_of(child):
            return _innermost_around(child, start, end)
    return node
