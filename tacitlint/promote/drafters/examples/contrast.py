"""The checks that tell a bad example's syntax tree from a good one's."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from tacitlint.core.schema import Table
from tacitlint.lint.syntax import trees
from tacitlint.papercuts import fields
from tacitlint.promote.draft import Decline
from tacitlint.promote.drafters import vocabulary
from tacitlint.promote.drafters.examples.generalize import (
    CALL,
    VARIABLES,
    Shape,
    compact,
    holds,
    is_name,
    parts,
)
from tacitlint.promote.drafters.lesson_context import LessonContext

_MEANS_SOMETHING = re.compile(
    r"(?:_statement|_clause|_operator|_declaration|binary_expression|as_expression|default_parameter|jsx_attribute)$"
)
_MAX_VARIABLES = 4


def tables(bad: SgNode, good: SgNode, covered: list[str], context: LessonContext) -> Iterator[Table]:
    """Yield checks for the difference, from the most general. `covered` are their languages."""
    old, new = _difference(bad, good)
    anchor = _anchor(bad, old, new)
    if anchor and old.kind() != new.kind() and old.named_children() and compact(old) == compact(bad):
        # Nothing in common: only a call that the prose itself points at is sure to be the mistake.
        name = "".join(re.findall(r"(\w+)\W*$", _callee(anchor)))
        if not name or name in good.text() or name not in " ".join(fields.code_spans(context.lesson.text)):
            anchor = None
    if anchor is None or (old.kind() in VARIABLES and new.kind() in VARIABLES and not is_name(old)):
        raise Decline("its examples differ in more than one place, or only in a name of their own")
    if anchor.kind() == "default_parameter" and not old.named_children():
        kinds = [{"kind": "default_parameter"}, {"kind": "typed_default_parameter"}]
        rule = {"any": kinds, "has": {"field": "value", "pattern": old.text()}}
        yield {"pattern": {"language": covered, "rule": rule}}
    if covered == ["python"] and anchor.kind() == "call":
        yield from _python(anchor, old, good, context)
    for pattern in _patterns(anchor, bad, Shape(old, new)):
        yield {"pattern": {"language": covered} | pattern}


def _anchor(bad: SgNode, old: SgNode, new: SgNode) -> SgNode | None:
    """Return the smallest node around the difference that means something by itself."""
    around = [node for node in (old, *old.ancestors()) if holds(bad, node)]
    if compact(old) == f"{compact(new)}()":  # the call is right elsewhere: the mistake is where it stands
        around = around[1:]
    calls = [node for node in around if CALL.fullmatch(node.kind())]
    anchor = next((node for node in around if node in calls or _MEANS_SOMETHING.search(node.kind())), None)
    if anchor and _is_bare_arithmetic(
        anchor
    ):  # `n + 1` is right nearly everywhere: only its call makes it wrong
        anchor = calls[0] if calls else None
    if anchor and _swaps_everyday_name(_callee(anchor), old, new):
        raise Decline(f"`{_callee(anchor)}` is right in most places, and its examples do not tell which")
    if anchor and anchor.kind() == "expression_statement":
        return anchor.named_children()[0]
    return anchor


def _patterns(anchor: SgNode, bad: SgNode, shape: Shape) -> Iterator[Table]:
    """Yield the anchor as a pattern by itself, and then in its example, for one that cannot stand alone."""
    match = shape.render(anchor)
    binding = shape.binding(anchor, bad)
    if not shape.is_specific and not binding:
        raise Decline("what is left of its bad example would match too much")
    if match.count("$V") > _MAX_VARIABLES:
        raise Decline("what is left of its bad example would match nothing but that example")
    constraints: Table = {"constraints": shape.constraints} if shape.constraints else {}
    yield constraints | {"match": match} | ({"rule": binding} if binding else {})
    root = anchor.get_root().root()
    start, end = (offset - trees.span(root)[0] for offset in trees.span(anchor))
    in_place = {"context": root.text()[:start] + match + root.text()[end:], "selector": anchor.kind()}
    yield constraints | {"rule": {"pattern": in_place} | binding}


def _is_bare_arithmetic(node: SgNode) -> bool:
    if node.kind() not in ("binary_operator", "boolean_operator", "binary_expression"):
        return False
    leaves = [leaf for leaf in trees.walk(node) if leaf.is_leaf() and leaf.is_named()]
    is_plain = all(
        leaf.text().isdigit() or (leaf.kind() in VARIABLES and not is_name(leaf)) for leaf in leaves
    )
    return is_plain and not re.search("[=!]=", node.text())


def _swaps_everyday_name(callee: str, old: SgNode, new: SgNode) -> bool:
    """True for `items.append` against `items.extend`, or `float` against `Decimal`; not for a known module's."""
    receiver, _, name = callee.rpartition(".")
    is_builtin = not receiver and name in vocabulary.PYTHON_BUILTINS - {"eval", "exec", "print"}
    is_method = receiver and receiver not in vocabulary.NAMESPACES and name in vocabulary.COMMON_METHODS
    gains_argument = old.text()[0] == "(" and "=" not in new.text() and is_builtin
    return bool(gains_argument or ((is_builtin or is_method) and old.text().startswith((name, callee))))


def _python(call: SgNode, old: SgNode, good: SgNode, context: LessonContext) -> Iterator[Table]:
    """Yield a check for a known function, or one of its keywords, which is found through any import."""
    context.named_languages = ["python"]
    names = context.python_names(_callee(call))
    if not names:
        return
    twin = next((other for other in good.find_all(kind="call") if _callee(other) == _callee(call)), None)
    if twin is None:
        if holds(call.field("function") or call, old):
            yield {"python": {"call": names}}
        return
    dropped, added = _keywords(call) - _keywords(twin), _keywords(twin) - _keywords(call)
    if len(dropped) == 1 and re.search("=(True|False)$", min(dropped)):
        yield {"python": {"call": names, "forbid_keyword": min(dropped)}}
    elif len(added) == 1 and not dropped:
        yield {"python": {"call": names, "require_keyword": min(added).partition("=")[0]}}


def _keywords(call: SgNode) -> set[str]:
    arguments = (call.field("arguments") or call).children()
    return {compact(argument) for argument in arguments if argument.kind() == "keyword_argument"}


def _difference(bad: SgNode, good: SgNode) -> tuple[SgNode, SgNode]:
    """Return the smallest nodes that hold all that differs."""
    while bad.kind() == good.kind() and len(parts(bad)) == len(parts(good)):
        both = zip(parts(bad), parts(good), strict=True)
        differing = [(old, new) for old, new in both if compact(old) != compact(new)]
        if len(differing) != 1 or not differing[0][0].is_named():
            break
        bad, good = differing[0]
    return bad, good


def _callee(call: SgNode) -> str:
    arguments = call.field("arguments")
    if not (arguments and CALL.fullmatch(call.kind())):
        return ""
    return call.text()[: trees.span(arguments)[0] - trees.span(call)[0]].strip()
