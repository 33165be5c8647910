"""Turn hits into findings.

A *hit* is a range of characters that a check matched. A finding adds the line and column, the *waiver* (a comment
that turns the check off for a line) and the *identity* (the code by which it is recognised after a change).
"""

from collections.abc import Iterable, Sequence

from tacitlint.core.finding import Finding
from tacitlint.lint import waivers
from tacitlint.lint.check import Check
from tacitlint.lint.fix import preview
from tacitlint.lint.fix.replacement import Replacement
from tacitlint.lint.kinds.base import Hit
from tacitlint.lint.source import Source
from tacitlint.lint.waivers import Waiver

# The most characters on each side of a hit that go into `Finding.identity`.
# There is a limit because a minified file is one huge line.
_IDENTITY_REACH = 2000

# Turns single quotes into double quotes, and deletes `,`, `;`, parentheses and backslashes.
_WITHOUT_LAYOUT = str.maketrans("'", '"', ",;()\\")
NO_REASON = "The waiver needs a reason after the brackets."


def from_hits(check: Check, source: Source, hits: Iterable[Hit], text_before: str = "") -> list[Finding]:
    """Return a finding for each distinct hit, in the order of the text.

    A waived hit gives a finding that is marked as waived. A hit inside the waiver comment itself gives none.
    `text_before` is the file before a change, if known. It only saves time: a finding on an unchanged line may
    then lack `corrected`, the preview of the line after the fix.
    """
    distinct_hits = sorted(
        dict.fromkeys(hits), key=lambda hit: (hit.start, hit.end, hit.detail, hit.is_identified_by_line)
    )
    if not distinct_hits:
        return []
    check_waivers = _waivers_of_check(check, source)
    real_hits = [hit for hit in distinct_hits if not _is_inside_waiver(hit, check_waivers)]
    previews = preview.for_replacements(check, source, [hit.fix for hit in real_hits if hit.fix], text_before)
    return [
        _finding(check, source, hit, check_waivers, previews[hit.fix] if hit.fix else preview.NO_FIX)
        for hit in real_hits
    ]


def unwaived_fixes(check: Check, source: Source, hits: Sequence[Hit]) -> list[Replacement]:
    """Return the hits' fixes, except for hits that are waived or that lie inside a waiver comment."""
    if not hits:  # saves parsing the file for its waivers
        return []
    check_waivers = _waivers_of_check(check, source)
    fixes = []
    for hit in hits:
        if hit.fix is None or _is_inside_waiver(hit, check_waivers):
            continue
        start, end = source.position(hit.start), source.position(hit.end)
        waiver = _waiver_of(hit, start.line, end.line, check_waivers)
        if waiver is None or not waiver.reason:  # a waiver with no reason waives nothing
            fixes.append(hit.fix)
    return fixes


def without_layout(code: str) -> str:
    """Return code without what a formatter may change: white space, quote style, and any of `,;()\\`."""
    return "".join(code.split()).translate(_WITHOUT_LAYOUT)


def _waivers_of_check(check: Check, source: Source) -> list[Waiver]:
    return [waiver for waiver in waivers.find(source) if check.id in waiver.checks]


def _is_inside_waiver(hit: Hit, check_waivers: list[Waiver]) -> bool:
    """True if the hit is inside a waiver comment. Such hits are ignored: the reason may quote banned code."""
    # A hit about the whole file is the empty range at 0. It is not inside a waiver that starts the file.
    return hit.end > 0 and any(waiver.start <= hit.start < waiver.end for waiver in check_waivers)


def _finding(
    check: Check, source: Source, hit: Hit, check_waivers: list[Waiver], fix: preview.Preview
) -> Finding:
    """Return a hit as a finding. A waiver with no reason waives nothing, and the `detail` then says so."""
    start, end = source.position(hit.start), source.position(hit.end)
    waiver = _waiver_of(hit, start.line, end.line, check_waivers)
    return Finding(
        path=source.path,
        line=start.line,
        column=start.column,
        end_line=end.line,
        end_column=end.column,
        check=check.id,
        severity=check.severity.shown_as,  # an `ask` shows as a warning, and `asks` tells the two apart
        asks=check.severity.asks,
        message=hit.message or check.message,
        why=check.why,
        detail=NO_REASON if waiver and not waiver.reason else hit.detail,
        # The findings of one line share this string, which keeps a minified file's results small.
        line_text="" if hit.is_whole_file else source.lines[start.line - 1],
        identity=_identity(source, hit, start.line, end.line),
        waiver_line=waiver.line if waiver and waiver.reason else 0,
        cell=source.cells[start.line - 1] if source.cells else None,  # only a notebook has cells
        edit=fix.edit,
        corrected=fix.corrected,
    )


def _waiver_of(hit: Hit, first_line: int, last_line: int, check_waivers: list[Waiver]) -> Waiver | None:
    """Return the first waiver that applies to a hit, or None.

    A waiver applies if it targets the hit's first line. It also applies if it is a trailing comment on the hit's
    last line, which is where a formatter moves the comment when it wraps a call. If the hit is about the whole
    file, any waiver applies.
    """
    for waiver in check_waivers:
        is_trailing_comment = waiver.target == waiver.line  # a waiver on its own line targets a later line
        trails_last_line = is_trailing_comment and waiver.line == last_line
        if hit.is_whole_file or waiver.target == first_line or trails_last_line:
            return waiver
    return None


def _identity(source: Source, hit: Hit, first_line: int, last_line: int) -> str:
    """Return the code by which a finding is recognised after a change, without its layout.

    This is normally the hit's text. If that may be a mere word, too common to tell findings apart, the rest of
    the hit's lines is included, up to `_IDENTITY_REACH` characters on each side.
    """
    start, end = hit.start, hit.end
    if hit.is_identified_by_line:
        first_line_start = source.line_starts[first_line - 1]  # line numbers count from 1
        last_line_end = source.line_starts[last_line] - 1  # just before the next line starts
        start = max(first_line_start, start - _IDENTITY_REACH)
        end = min(last_line_end, end + _IDENTITY_REACH)
    return without_layout(source.text[start:end])
