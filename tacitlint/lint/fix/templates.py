"""Fix templates: code with metavariables, such as `log($$$A)`, that replaces a match of an ast-grep rule."""

import re
from functools import lru_cache

from ast_grep_py import SgNode

from tacitlint.core.errors import UserError
from tacitlint.core.finding import Edit
from tacitlint.core.schema import Table, suggestion
from tacitlint.lint.fix.replacement import Capture, Replacement, Span
from tacitlint.lint.fix.text_edits import indentation_at
from tacitlint.lint.syntax import trees
from tacitlint.lint.syntax.patterns import METAVARIABLE
from tacitlint.lint.syntax.trees import end_of, is_comment, span, start_of, walk

# Text and metavariables in turn, with text at both ends: ["log(", "$$$A", ")"]. It is cached as plain data.
Template = list[str]

_MULTI = "$$$"  # starts a metavariable that captures any number of nodes
_OPENERS, _CLOSERS = ("(", "["), (")", "]")
_QUOTED_KINDS = re.compile("string|heredoc|nowdoc")


def parse(fix: str, configs: dict[str, Table]) -> Template:
    """Split a fix into a template. Each of its metavariables must be captured by the ast-grep configs."""
    # Searching the configs as text finds their metavariables however deeply the rules are nested.
    capturing = {name for name in METAVARIABLE.findall(str(configs)) if is_capturing(name)}
    for name in METAVARIABLE.findall(fix):
        if name not in capturing:
            raise UserError(
                f"`fix` uses `{name}`, which the pattern does not capture. {suggestion(name, sorted(capturing))}"
            )
    return _split(fix)


def _split(fix: str) -> Template:
    return re.split(f"({METAVARIABLE.pattern})", fix)  # the group makes `split` keep the metavariables


def is_capturing(metavariable: str) -> bool:
    """Return False for `$$$` and `$_A`, which match without capturing."""
    name = metavariable.lstrip("$")
    return name != "" and not name.startswith("_")


def with_semicolon(template: Template, match: SgNode, text: str) -> Template:
    """Return the template with a `;` at its end, for a match that includes its statement's `;`.

    No `;` is added if the template ends in `}`, as a block does, or if the filled-in template is empty or already
    ends in `;`.
    """
    filled = METAVARIABLE.sub(lambda name: captured(name[0], match, text) or "", "".join(template)).rstrip()
    ends_in_block = template[-1].rstrip().endswith("}")
    if not filled or filled.endswith(";") or ends_in_block:
        return template
    return [*template[:-1], template[-1].rstrip() + ";"]


def fill(template: Template, match: SgNode, text: str, grammar: str) -> Replacement | None:
    """Fill in a template's metavariables, and return the replacement for a match in a file's `text`.

    Return None if a comment would be lost, or a `$A` captured nothing. The replacement records where each
    captured piece of code came from and went, so that brackets can be put around that piece later.
    """
    start, end = span(match)
    if any("\n" in part for part in template):
        template = _split(_indent("".join(template), indentation_at(text, start), grammar))
    first_literal, *later_literals = template[::2]
    metavariables = template[1::2]

    filled = first_literal
    captures = []
    for metavariable, next_literal in zip(metavariables, later_literals, strict=True):
        nodes = _captured_nodes(metavariable, match)
        if nodes is None:
            return None
        is_multi = metavariable.startswith(_MULTI)
        copied = _span_of(nodes)
        if is_multi and filled.endswith(_OPENERS) and next_literal.startswith(_CLOSERS):
            # For a template such as `f($$$A)`, also copy the line breaks and comments next to the old brackets.
            copied = _inside_of_brackets(nodes) or copied
        if span_in_file := _span_of_code(nodes, text):
            # The copied text is about to be appended, so `copied.start` will be at `len(filled)`.
            span_in_filled = span_in_file.shifted(len(filled) - copied.start)
            captures.append(Capture(origin=span_in_file, place=span_in_filled, is_one_item=not is_multi))
        filled = _join(filled, text[copied.start : copied.end], next_literal)

    if _loses_comment(match, filled):
        return None
    return Replacement(Edit(start, end, filled), tuple(captures), is_of_node=True)


@lru_cache(maxsize=64)
def _indent(fix: str, indentation: str, grammar: str) -> str:
    """Return a fix with each line but the first indented. A line that continues a string stays as it is."""
    # Parse the fix to find its strings. `$A` becomes `xx`, which is valid code and keeps the offsets.
    code = METAVARIABLE.sub(lambda name: "x" * len(name[0]), fix)
    # A fragment may parse only inside other code, such as a function. Failing that, parse it alone, with errors.
    surroundings = trees.find_surroundings(code, grammar) or trees.Surroundings("", "")
    root = trees.parse(surroundings.wrap(code), grammar)

    def indented(line_break: re.Match[str]) -> str:
        holders = trees.path_to(root, len(surroundings.before) + line_break.start())
        is_in_string = any(_QUOTED_KINDS.search(holder.kind()) for holder in holders)
        return "\n" if is_in_string else "\n" + indentation

    return re.sub("\n", indented, fix)


def captured(metavariable: str, match: SgNode, text: str) -> str | None:
    """Return the text that a metavariable captured in a match in a file's `text`.

    If it captured nothing, return "" for a `$$$A`, and None for a `$A`.
    """
    nodes = _captured_nodes(metavariable, match)
    if nodes is None:
        return None
    start, end = _span_of(nodes)
    return text[start:end]


def _captured_nodes(metavariable: str, match: SgNode) -> list[SgNode] | None:
    """Return the nodes that a metavariable captured, or None for a `$A` that captured none."""
    name = metavariable.lstrip("$")
    if metavariable.startswith(_MULTI):
        return match.get_multiple_matches(name)
    node = match.get_match(name)
    return [node] if node else None


def _span_of(siblings: list[SgNode]) -> Span:
    """Return the span from the first node to the last. It is empty if there are none, as for an empty `$$$A`."""
    return Span(start_of(siblings[0]), end_of(siblings[-1])) if siblings else Span(0, 0)


def _span_of_code(siblings: list[SgNode], text: str) -> Span | None:
    """Return the span of some nodes without the punctuation and comments at the ends, or None if none is left."""
    items = [node for node in siblings if node.is_named() and not is_comment(node)]
    return _span_of(items).trimmed(text) if items else None


def _inside_of_brackets(nodes: list[SgNode]) -> Span | None:
    """Return the span between a list's brackets if `nodes` are all of its items, and otherwise None.

    Unlike the captured text, this has the line breaks and comments next to the brackets.
    """
    if not nodes:
        return None
    opener, closer = nodes[0].prev(), nodes[-1].next()
    while opener and is_comment(opener):
        opener = opener.prev()
    while closer and (is_comment(closer) or closer.kind() == ","):
        closer = closer.next()
    if opener and closer and opener.kind() in _OPENERS and closer.kind() in _CLOSERS:
        return Span(end_of(opener), start_of(closer))
    return None


def _join(before: str, value: str, after: str) -> str:
    """Join three texts, with no comma left over when `value` is empty or ends in one.

    With an empty `$$$A`, both `f($$$A, x)` and `f(x, $$$A)` become `f(x)`.
    """
    if after.lstrip().startswith(","):
        value = value.removesuffix(",")
        if not value:
            after = after.lstrip().removeprefix(",").lstrip()
    elif not value:
        before = before.rstrip(" ").removesuffix(",")
    return before + value + after


def _loses_comment(match: SgNode, code: str) -> bool:
    """True if a comment inside the match is missing from the code that replaces the match."""
    if is_comment(match):  # the fix is meant to rewrite this comment
        return False
    return any(is_comment(node) and node.text() not in code for node in walk(match))
