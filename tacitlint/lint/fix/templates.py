"""Fix templates: code with metavariables, such as `log($$$A)`, that replaces a match of an ast-grep rule."""

import re

from ast_grep_py import SgNode

from tacitlint.core.errors import UserError
from tacitlint.core.finding import Edit
from tacitlint.core.schema import Table, suggestion
from tacitlint.lint.fix.replacement import Capture, Replacement, Span
from tacitlint.lint.fix.text_edits import indentation_at
from tacitlint.lint.syntax.patterns import METAVARIABLE
from tacitlint.lint.syntax.trees import end_of, is_comment, span, start_of, walk

# Text and metavariables in turn, with text at both ends: ["log(", "$$$A", ")"]. It is cached as plain data.
Template = list[str]

_MULTI = "$$$"  # starts a metavariable that captures any number of nodes


def parse(fix: str, configs: dict[str, Table]) -> Template:
    """Split a fix into a template. Each of its metavariables must be captured by the ast-grep configs."""
    # Searching the configs as text finds their metavariables however deeply the rules are nested.
    capturing = {name for name in METAVARIABLE.findall(str(configs)) if is_capturing(name)}
    for name in METAVARIABLE.findall(fix):
        if name not in capturing:
            raise UserError(
                f"`fix` uses `{name}`, which the pattern does not capture. {suggestion(name, sorted(capturing))}"
            )
    return re.split(f"({METAVARIABLE.pattern})", fix)  # the group makes `split` keep the metavariables


def is_capturing(metavariable: str) -> bool:
    """Return False for `$$$` and `$_A`, which match without capturing."""
    name = metavariable.lstrip("$")
    return name != "" and not name.startswith("_")


def fill(template: Template, match: SgNode, text: str) -> Replacement | None:
    """Return what replaces a match in a file's `text`, or None if a comment would be lost or a capture is missing."""
    start, end = span(match)
    literals, metavariables = template[::2], template[1::2]
    # A template of several lines is indented like the line of the match.
    code, *later_literals = [
        literal.replace("\n", "\n" + indentation_at(text, start)) if "\n" in literal else literal
        for literal in literals
    ]
    captures = []
    for metavariable, next_literal in zip(metavariables, later_literals, strict=True):
        nodes = _captured_nodes(metavariable, match)
        if nodes is None:
            return None
        copied = _span_of(nodes)
        if metavariable.startswith(_MULTI) and code.endswith("(") and next_literal.startswith(")"):
            copied = _whole_argument_list(nodes) or copied
        if items := [node for node in nodes if node.is_named() and not is_comment(node)]:
            origin = _span_of(items).trimmed(text)
            captures.append(Capture(origin, place=origin.shifted(len(code) - copied.start)))
        code = _join(code, text[copied.start : copied.end], next_literal)
    if _loses_comment(match, code):
        return None
    return Replacement(Edit(start, end, code), tuple(captures), is_of_node=True)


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
    return Span(start_of(siblings[0]), end_of(siblings[-1])) if siblings else Span(0, 0)


def _whole_argument_list(nodes: list[SgNode]) -> Span | None:
    """Return the span between a call's brackets if `nodes` are all of its arguments.

    Unlike the captured text, this has the line breaks and comments next to the brackets.
    """
    argument_list = nodes[0].parent() if nodes else None
    if argument_list is None or not argument_list.text().startswith("("):
        return None
    arguments = {span(child) for child in argument_list.named_children() if not is_comment(child)}
    has_every_argument = arguments <= {span(node) for node in nodes}
    if has_every_argument:
        return Span(start_of(argument_list) + 1, end_of(argument_list) - 1)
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
    """True if a comment inside the match is not in the code. A match that is a comment may be rewritten."""
    if is_comment(match):
        return False
    return any(is_comment(node) and node.text() not in code for node in walk(match))
