"""`unless` and `unless_above`, which every kind about code shares."""

from __future__ import annotations

from tacitlint.core.schema import TEXT, Key, Table
from tacitlint.lint.kinds import Hit
from tacitlint.lint.source import Source

KEYS = {
    "unless": Key(TEXT, "A regex that lets a match pass when it is found on the same line."),
    "unless_above": Key(TEXT, "A regex that lets a match pass when it is found in the comment just above."),
}


def compile(table: Table) -> Table:
    """Return the two keys of a kind's table, validated."""
    from tacitlint.lint import regexes

    for key in KEYS:
        regexes.validate(table[key] or "", key)
    return {key: table[key] for key in KEYS}


def excuses(spec: Table, source: Source, hit: Hit) -> bool:
    """True if the check's `unless` or `unless_above` lets this hit pass."""
    if not (spec["unless"] or spec["unless_above"]):
        return False
    import re  # most refusals do without it

    flags = re.IGNORECASE if spec.get("ignore_case") else 0
    first_line = source.position(hit.start)[0]
    lines = [source.lines[first_line - 1]]
    if not hit.is_token:  # a formatter leaves the `noqa` of a wrapped call after its closing bracket
        lines.append(source.lines[source.position(hit.end)[0] - 1])
    if spec["unless"] and any(re.search(spec["unless"], line, flags) for line in lines):
        return True
    if spec["unless_above"]:
        return re.search(spec["unless_above"], _comment_above(source, first_line), flags) is not None
    return False


def _comment_above(source: Source, line: int) -> str:
    """Return the line above, and the comment lines that run on into it."""
    first = max(line - 2, 0)
    while first > 0 and all(_is_comment(source, index) for index in (first, first - 1)):
        first -= 1
    return "\n".join(source.lines[first : line - 1])


def _is_comment(source: Source, index: int) -> bool:
    text = source.lines[index]
    start = source.line_starts[index] + len(text) - len(text.lstrip())
    return bool(text.strip()) and source.region(start) == "comments"
