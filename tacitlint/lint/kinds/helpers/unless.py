"""The keys `unless` and `unless_above`, which every kind about code shares."""

import re
from typing import TypedDict

from tacitlint.core.schema import TEXT, Key, Table
from tacitlint.lint import regexes
from tacitlint.lint.kinds.base import Hit
from tacitlint.lint.source import Source

KEYS = {
    "unless": Key(TEXT, "A regex that lets a match pass when it is found on the same line."),
    "unless_above": Key(
        TEXT, "A regex that lets a match pass when it is found on the line above, or in its comment."
    ),
}


class Spec(TypedDict):
    unless: str | None
    unless_above: str | None


def compile_keys(table: Table) -> Table:
    """Validate the regexes `unless` and `unless_above` of a kind's table, and return just those two keys."""
    regexes.validate_keys(table, KEYS)
    return {key: table[key] for key in KEYS}


def allows(spec: Spec, source: Source, hit: Hit, ignore_case: bool = False) -> bool:
    """True if the check's `unless` or `unless_above` lets this hit pass."""
    flags = re.IGNORECASE if ignore_case else re.NOFLAG
    regex_on_line, regex_above = spec["unless"], spec["unless_above"]
    if regex_on_line and any(re.search(regex_on_line, line, flags) for line in _lines_of(source, hit)):
        return True
    if regex_above:
        return re.search(regex_above, _text_above(source, hit), flags) is not None
    return False


def _lines_of(source: Source, hit: Hit) -> list[str]:
    """Return the lines on which `unless` is looked for."""
    if hit.is_identified_by_line:  # a regex's match or a single name, as opposed to a whole call or statement
        return [source.line_at(hit.start)]
    # The last line counts too, because a formatter that wraps a call leaves its trailing comment there.
    return [source.line_at(hit.start), source.line_at(hit.end)]


def _text_above(source: Source, hit: Hit) -> str:
    """Return the line above a hit. If that line ends a block of comment lines, return the whole block."""
    hit_index = source.position(hit.start).line - 1
    top_index = max(hit_index - 1, 0)  # for a hit on the first line, the slice below is empty
    while top_index > 0 and _is_comment(source, top_index) and _is_comment(source, top_index - 1):
        top_index -= 1
    return "\n".join(source.lines[top_index:hit_index])


def _is_comment(source: Source, line_index: int) -> bool:
    """True if a line's first visible character is in a comment."""
    line = source.lines[line_index]
    if not line.strip():
        return False
    indent = len(line) - len(line.lstrip())
    return source.region(source.line_starts[line_index] + indent) == "comments"
