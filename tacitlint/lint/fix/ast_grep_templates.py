"""Fill in the fix or message of a rule imported from ast-grep, with exactly the text that ast-grep would give.

ast-grep's Python binding cannot do this. A *template* is text with metavariables, such as `log($A, $$$REST)`.
A line's *depth* is the number of spaces that it starts with.
"""

import re
from collections.abc import Iterable
from typing import Any

from ast_grep_py import SgNode

from tacitlint.core.schema import Table
from tacitlint.lint.syntax import trees

METAVARIABLE = re.compile(r"(?P<dollars>\${1,3})(?P<name>[A-Z0-9_]+)")
_MAX_LOOK_BACK = 512  # how far before an offset ast-grep looks for the start of its line


def fill(template: str, match: SgNode, text: str) -> str:
    """Return the code that replaces a match in a file's `text`.

    Code of several lines is indented twice. First each metavariable's code moves to the depth of that
    metavariable's line in the template. Then the filled template moves by the depth of the match's line in the file.
    """

    def indented_value(metavariable: re.Match[str]) -> str:
        code, old_depth = value_of(metavariable, match, text)
        new_depth = _depth_at(template, metavariable.start())
        return _shift(code, new_depth - old_depth)

    filled = METAVARIABLE.sub(indented_value, template)
    return _shift(filled, _depth_at(text, trees.start_of(match)))


def value_of(metavariable: re.Match[str], match: SgNode, text: str) -> tuple[str, int]:
    """Return the code that a metavariable captured in a file's `text`, and the depth of the line where it starts.

    The depth is 0 for a value made by the rule's `transform`. If nothing was captured, return ("", 0).
    """
    name = metavariable["name"]
    if metavariable["dollars"] == "$$$":
        nodes = match.get_multiple_matches(name)
    elif (transformed := match.get_transformed(name)) is not None:
        return transformed, 0
    else:
        node = match.get_match(name)
        nodes = [node] if node else []
    if not nodes:
        return "", 0
    start = trees.start_of(nodes[0])
    return text[start : trees.end_of(nodes[-1])], _depth_at(text, start)


def replaced_span(
    match: SgNode, expand_start: Table | None, expand_end: Table | None, utils: Table
) -> tuple[int, int]:
    """Return the start and end offsets of the text that a fix replaces.

    That is the match, unless the fix has an `expandStart` or `expandEnd` rule. These extend the span to an earlier
    or later sibling, such as a comma. `utils` has the named rules that they may refer to.
    """
    first = last = match
    if expand_start:
        first = _sibling_reached(match.prev_all(), expand_start, utils) or match
    if expand_end:
        last = _sibling_reached(match.next_all(), expand_end, utils) or match
    return trees.start_of(first), trees.end_of(last)


def _sibling_reached(siblings: Iterable[SgNode], relation: Table, utils: Table) -> SgNode | None:
    """Return the first sibling that matches `relation`, or None if there is none.

    `relation` is a rule with an optional `stopBy`, which says how far to look: at the first sibling only
    ("neighbor"), at all of them ("end"), or up to the first sibling that matches another rule.
    """
    rule = {key: value for key, value in relation.items() if key != "stopBy"}
    stop_by = relation.get("stopBy", "neighbor")
    for sibling in siblings:
        if _matches(sibling, rule, utils):
            return sibling
        if stop_by == "neighbor" or (stop_by != "end" and _matches(sibling, stop_by, utils)):
            break
    return None


def _matches(node: SgNode, rule: Table, utils: Table) -> bool:
    """Return whether the node itself, and not just a descendant, matches a rule."""
    config: Any = {"rule": rule, "utils": utils}
    first_match = node.find(config)  # `node.matches` does not accept `utils`
    return first_match is not None and first_match == node


def _depth_at(text: str, offset: int) -> int:
    """Return how many spaces start the line at an offset. Tabs do not count."""
    window_start = max(offset - _MAX_LOOK_BACK, 0)
    _, line_break, line = text[window_start:offset].rpartition("\n")
    if window_start > 0 and not line_break:  # the line starts further back than ast-grep looks
        return 0
    return len(line) - len(line.lstrip(" "))


def _shift(code: str, spaces: int) -> str:
    """Indent every line of the code but the first by `spaces`, or dedent it if that number is negative."""
    if spaces >= 0:
        return code.replace("\n", "\n" + " " * spaces)
    return code.replace("\n" + " " * -spaces, "\n")
