"""Syntax trees from ast-grep's grammars, for whole files and for fragments of code."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator

from ast_grep_py import SgNode, SgRoot

from tacitlint.core.errors import UserError

MAX_PARSED_CHARACTERS = 4 * 2**20
_WORTH_SKIPPING = 2000  # characters for each search that it takes
_HOLDS_STATEMENTS = (
    "module",
    "program",
    "source_file",
    "block",
    "class_body",
    "class_definition",
    "class_declaration",
)

# Where a fragment may stand, at "§". Function bodies come first for Go and C, whose top level
# reads `f(x)` as a conversion or a declaration.
_FUNCTION_BODY = ["void w(){\n§\n}", "void w(){\n§;\n}", "§"]
_MEMBER = ["class W{\n§\n}", "class W{void w(){\n§\n}}", "class W{void w(){\n§;\n}}", "class W{W w=\n§;\n}"]
_CATCH = "class W{void w(){try{}\n§\n}}"
_SCRIPT = ["§", "class W{\n§\n}", "w={\n§\n}", "try{}\n§", "<w>\n§\n</w>"]
_SETTINGS = {
    "c": _FUNCTION_BODY,
    "cpp": _FUNCTION_BODY,
    "csharp": ["§", *_MEMBER, _CATCH],
    "css": ["§", "w{\n§\n}", "w{\n§;\n}"],
    "dart": ["§", *_FUNCTION_BODY],
    "go": ["package w\nfunc w(){\n§\n}\n", "package w\n§\n", "§\n"],
    "java": ["§", *_MEMBER, _CATCH],
    "javascript": _SCRIPT,
    "json": ["§", "{\n§\n}"],
    "php": ["<?php\n§", "<?php\n§;", "§"],
    "python": ["§", "try: w\n§", "§\ndef w(): w", "§\n    w"],
    "rust": ["§", "fn w(){\n§\n}"],
    "solidity": ["§", "contract W{\n§\n}", "contract W{function w(){\n§;\n}}"],
    "tsx": _SCRIPT,
    "typescript": _SCRIPT,
    "zig": ["§", "fn w() void {\n§;\n}"],
}


def parse(text: str, grammar: str) -> SgNode:
    if len(text) > MAX_PARSED_CHARACTERS:
        raise UserError(f"is larger than the {MAX_PARSED_CHARACTERS // 2**20} MB that can be parsed")
    root: SgNode = SgRoot(text, grammar).root()
    return root


def span(node: SgNode) -> tuple[int, int]:
    extent = node.range()
    return extent.start.index, extent.end.index


def walk(node: SgNode) -> Iterator[SgNode]:
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(node.children())


def path_to(node: SgNode, offset: int) -> Iterator[SgNode]:
    """The nodes under `node` that hold an offset, from the outside in."""
    while children := node.children():
        index = bisect_right(children, offset, key=lambda child: span(child)[0]) - 1
        if index < 0 or span(children[index])[1] <= offset:
            return
        node = children[index]
        yield node


def statements_at(node: SgNode, offsets: list[int]) -> Iterator[SgNode]:
    """Nodes that together hold every statement at the offsets, so that a search can skip the rest."""
    start, end = span(node)
    if end - start < _WORTH_SKIPPING * len(offsets) or not node.kind().endswith(_HOLDS_STATEMENTS):
        yield node
        return
    children, shares = node.children(), dict[int, list[int]]()
    for offset in offsets:
        shares.setdefault(bisect_right(children, offset, key=lambda child: span(child)[0]) - 1, []).append(
            offset
        )
    for index in shares.keys() - {-1}:
        yield from statements_at(children[index], shares[index])


def faults(root: SgNode) -> int:
    """How often the parser had to skip text, or make up a missing token."""
    return sum(
        node.kind() == "ERROR" or (node.is_leaf() and not node.text() and not node.is_named())
        for node in walk(root)
    )


def setting(fragment: str, grammar: str) -> tuple[str, str] | None:
    """The text to put before and after a fragment so that it parses cleanly, if there is any."""
    templates = _SETTINGS.get(grammar, ["§"])
    if fragment.startswith("catch"):  # by itself it would parse as a function of that name
        templates = sorted(templates, key=lambda template: "try" not in template)
    for template in templates:
        before, _, after = template.partition("§")
        if not faults(parse(before + fragment + after, grammar)):
            return before, after
    return None


def is_code(fragment: str, grammar: str) -> bool:
    """True if a fragment parses as code, and not merely as the text between two JSX tags."""
    around = setting(fragment, grammar)
    return around is not None and (
        not around[0].startswith("<w>") or fragment.lstrip().startswith(("<", "{"))
    )


def parse_fragment(fragment: str, grammar: str) -> SgNode | None:
    """The innermost node that holds all of a fragment, or None if it does not parse."""
    fragment = fragment.strip()
    around = setting(fragment, grammar)
    if around is None:
        return None
    start, end = len(around[0]), len(around[0]) + len(fragment)
    node = parse(around[0] + fragment + around[1], grammar)
    while inner := [c for c in node.named_children() if span(c)[0] <= start and end <= span(c)[1]]:
        node = inner[0]
    return node
