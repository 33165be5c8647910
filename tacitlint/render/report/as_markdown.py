"""The team's report as GitHub's markdown, for a CI summary.

The number of rows and the length of each text are limited, which keeps it far below GitHub's 1 MiB.
"""

import re
from collections.abc import Iterator

from tacitlint.core.commit_message import short_id
from tacitlint.render.report import wording
from tacitlint.render.terminal import safe_line, shorten
from tacitlint.report.figures import Status, TeamReport, Waiver

_MAX_CHECKS = 40
_MAX_ITEMS = 20
_MAX_TEXT = 120
_MAX_PROBLEM = 300
_ALIGNMENTS = ("---", "---", "--:", "---", "--:", "--:", "--:")  # of `wording.COLUMNS`


def render(report: TeamReport) -> str:
    return "\n\n".join(_blocks(report))


def _blocks(report: TeamReport) -> Iterator[str]:
    """Yield the report's headings, paragraphs, lists and table, in order. Empty parts are left out."""
    yield "## tacitlint report"
    if report.head and report.totals:
        yield f"Commit {short_id(report.head.commit)} of {report.head.day}."
        headlines = wording.headlines(report, report.totals)
        yield "\n".join(f"- **{title}: {figure}** ({detail})" for title, figure, detail in headlines)
    if report.not_counted:
        yield "### Not counted"
        yield _list([_literal(message, _MAX_PROBLEM) for message in report.not_counted])
    if report.checks:
        yield _check_table(report)
        if left_out := wording.more(len(report.checks), _MAX_CHECKS):
            yield f"… {left_out[0]}."
        yield wording.LEGEND
    yield from _rules(report)
    waivers = [_describe_waivers(group) for group in wording.waivers_by_reason(report)]
    yield from _folded("Waivers", len(report.waivers), waivers)
    trailers = [
        f"{_literal(trailer.check)} in {short_id(trailer.commit)} of {trailer.day}: {_literal(trailer.reason)}"
        for trailer in report.trailers
    ]
    yield from _folded("Trailers", len(trailers), trailers)


def _check_table(report: TeamReport) -> str:
    rows = [list(wording.COLUMNS), list(_ALIGNMENTS)]
    for row in report.checks[:_MAX_CHECKS]:
        name = _literal(row.check).replace("|", "\\|")  # a bar ends a cell even in a code span
        rows.append([name, *wording.cells(row)])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in rows)


def _rules(report: TeamReport) -> Iterator[str]:
    """Yield a folded list of the rules of each status.

    The rules that no check enforces (`LEFT`) are many, so they are only counted, by the reason why.
    """
    for status, title in wording.STATUS_TITLES.items():
        rules = [rule for rule in report.rules if rule.status is status]
        if status is Status.LEFT:
            items = wording.why_left(report)
        else:
            items = [f"{_literal(f'{rule.file}:{rule.line}')}: {_literal(rule.text)}" for rule in rules]
        yield from _folded(title, len(rules), items)


def _describe_waivers(group: list[Waiver]) -> str:
    """Return one line for a group of waivers that share a check and a reason."""
    first = group[0]
    places = _literal(f"{first.path}:{first.line}") + wording.other_places(group)
    return f"{_literal(first.check)} at {places}: {_literal(first.reason)}"


def _folded(title: str, total: int, items: list[str]) -> Iterator[str]:
    """Yield a list that opens on a click, or nothing if there are no items.

    `total` is shown after the title. It differs from the number of items if an item stands for a group.
    """
    if items:
        yield f"<details><summary>{title} ({total:,})</summary>\n\n{_list(items)}\n\n</details>"


def _list(items: list[str]) -> str:
    """Return a bullet list of the first items. If some are left out, a last bullet says how many."""
    return "\n".join(f"- {item}" for item in [*items[:_MAX_ITEMS], *wording.more(len(items), _MAX_ITEMS)])


def _literal(text: str, length: int = _MAX_TEXT) -> str:
    """Return a user's text as a code span, in which GitHub makes no markup, link or mention of it."""
    text = shorten(safe_line(text), length)
    if text and "`" not in text:
        return f"`{text}`"
    # The fence must be longer than any run of backticks in the text. The spaces keep it apart from the text.
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * (longest_run + 1)
    return f"{fence} {text} {fence}"
