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
    """Return the template with a `;` added, unless it ends in a block, or is empty or ends in `;` once filled in."""
    filled = METAVARIABLE.sub(lambda name: captured(name[0], match, text) or "", "".join(template)).rstrip()
    ends_in_block = template[-1].rstrip().endswith("}")
    if not filled or filled.endswith(";") or ends_in_block:
        return template
    return [*template[:-1], template[-1].rstrip() + ";"]


def fill(template: Template, match: SgNode, text: str, grammar: str) -> Replacement | None:
    """Return what replaces a match in a file's `text`, or None if a comment would be lost or a capture is missing.

    The result also says where each captured piece of code came from and went, so that it can be given brackets.
    """
    start, end = span(match)
    if any("\n" in part for part in template):
        template = _split(_indent("".join(template), indentation_at(text, start), grammar))
    code, *later_literals = template[::2]
    metavariables = template[1::2]
    captures = []
    for metavariable, next_literal in zip(metavariables, later_literals, strict=True):
        nodes = _captured_nodes(metavariable, match)
        if nodes is None:
            return None
        copied = _span_of(nodes)
        is_one_item = not metavariable.startswith(_MULTI)
        if not is_one_item and code.endswith(_OPENERS) and next_literal.startswith(_CLOSERS):
            # In `f($$$A)`, keep the layout inside the brackets too, if the nodes were a whole list before.
            copied = _whole_list(nodes) or copied
        if items := [node for node in nodes if node.is_named() and not is_comment(node)]:
            origin = _span_of(items).trimmed(text)  # in the file, without commas or comments at the ends
            place = origin.shifted(len(code) - copied.start)  # in `code`, once the copied text is appended
            captures.append(Capture(origin, place, is_one_item))
        code = _join(code, text[copied.start : copied.end], next_literal)
    if _loses_comment(match, code):
        return None
    return Replacement(Edit(start, end, code), tuple(captures), is_of_node=True)


@lru_cache(maxsize=64)
def _indent(fix: str, indentation: str, grammar: str) -> str:
    """Return a fix with each line but the first indented. A line that continues a string stays as it is."""
    code = METAVARIABLE.sub(lambda name: "x" * len(name[0]), fix)  # a name of the same length parses
    # The code that a fragment needs around it to parse. If nothing helps, it is parsed bare, errors and all.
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


def _whole_list(nodes: list[SgNode]) -> Span | None:
    """Return the span between a list's brackets if `nodes` are all of its items.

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
    """True if a comment inside the match is not in the code. A match that is a comment may be rewritten."""
    if is_comment(match):
        return False
    return any(is_comment(node) and node.text() not in code for node in walk(match))
