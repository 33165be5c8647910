"""From a kind's hits to findings: positions, identity and waivers."""

from __future__ import annotations

from collections.abc import Iterable

from tacitlint.core.finding import Edit, Finding
from tacitlint.lint import waivers
from tacitlint.lint.check import Check
from tacitlint.lint.kinds import Hit
from tacitlint.lint.source import Source

_MAX_LINE = 2000  # of a minified line, only this much around the match is its identity
_SHOWN_AROUND = 100
_LAYOUT = str.maketrans("'", '"', ",;()\\")
_NO_REASON = "The waiver needs a reason after the brackets."


def from_hits(check: Check, source: Source, hits: Iterable[Hit]) -> list[Finding]:
    unique = sorted(set(hits))
    own = [waiver for waiver in waivers.find(source) if check.id in waiver.checks] if unique else []
    # A waiver's reason may well name the thing that is banned.
    return [
        _finding(check, source, hit, own)
        for hit in unique
        if not any(w.start <= hit.start < w.end for w in own if hit.end)
    ]


def _finding(check: Check, source: Source, hit: Hit, own: list[waivers.Waiver]) -> Finding:
    line, column = source.position(hit.start)
    end_line, end_column = source.position(hit.end)
    whole_file = hit.end == 0 and not hit.is_token
    start, end = hit.start, hit.end
    if hit.is_token:
        start = max(source.line_starts[line - 1], start - _MAX_LINE)
        end = min(source.line_starts[end_line] - 1, end + _MAX_LINE)
    waiver = next((w for w in own if whole_file or w.target == line or w.line == end_line == w.target), None)
    return Finding(
        path=source.path,
        line=line,
        column=column,
        end_line=end_line,
        end_column=end_column,
        check=check.id,
        severity="warning" if check.severity == "ask" else check.severity,
        asks=check.severity == "ask",
        message=check.message,
        why=check.why,
        detail=_NO_REASON if waiver and not waiver.reason else hit.detail,
        source="" if whole_file else source.lines[line - 1],  # shared by the line's findings, never copied
        identity=without_layout(source.text[start:end]),
        waiver=waiver.line if waiver and waiver.reason else 0,
        cell=source.cells[line - 1] if source.cells else None,
        edit=tuple(hit.edit),
        corrected=_corrected(source, hit.edit) if hit.edit else "",
    )


def _corrected(source: Source, edit: Edit) -> str:
    before = source.text[max(edit.start - _SHOWN_AROUND, 0) : edit.start].rpartition("\n")[2]
    after = source.text[edit.end : edit.end + _SHOWN_AROUND].partition("\n")[0]
    line = " ".join(part.strip() for part in (before + edit.text + after).split("\n")).strip()
    return (line or "(delete it)") + f"  (with `{edit.needs_import}`)" * bool(edit.needs_import)


def without_layout(code: str) -> str:
    """What a formatter leaves alone: all but white space, quote style, brackets and separators."""
    return "".join(code.split()).translate(_LAYOUT)
