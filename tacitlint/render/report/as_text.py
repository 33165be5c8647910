"""The report for a terminal."""

from collections.abc import Iterator, Sequence

from tacitlint.core.commit_message import short_id
from tacitlint.learn.scoreboard import Scoreboard
from tacitlint.render import scores
from tacitlint.render.report import wording
from tacitlint.render.terminal import Paint, safe_line, shorten
from tacitlint.report.figures import Status, TeamReport, Totals, Waiver

_MAX_ITEMS = 10
_TEXT_WIDTH = 70
_LEFT_ALIGNED = ("Check", "Effect", "Over time")


def render(report: TeamReport, board: Scoreboard, uncommitted: list[str], paint: Paint) -> str:
    """Return the team's report and then this machine's figures, which are in `board`. The text is safe to print.

    `uncommitted` lists the changed files that the team's report lacks, since it reads only HEAD.
    """
    blocks = []
    for title, *lines in _sections(report, board, uncommitted):
        blocks.append("\n".join([paint(safe_line(title), "bold"), *map(safe_line, lines)]))
    return "\n\n".join(blocks)


def _sections(report: TeamReport, board: Scoreboard, uncommitted: list[str]) -> Iterator[list[str]]:
    """Yield each section as a list of lines, of which the first is the title."""
    if report.head and report.totals:
        title = f"The team's report on commit {short_id(report.head.commit)} of {report.head.day}"
        yield [title, *_headlines(report, report.totals)]
    yield from _list_section("Not counted", report.not_counted)
    if report.checks:
        yield _check_table(report)
    yield from _rules(report)
    yield from _list_section(
        "Waivers", [_describe_waivers(group) for group in wording.waivers_by_reason(report)]
    )
    trailers = [
        f"{item.day}  {short_id(item.commit)}  {item.check}  {_short(item.reason)}"
        for item in report.trailers
    ]
    yield from _list_section("Trailers", trailers)
    yield from _list_section("Not committed, so the team's report lacks these changes", uncommitted)
    yield ["On this machine", *scores.as_lines(board)]


def _headlines(report: TeamReport, totals: Totals) -> list[str]:
    rows = [list(headline) for headline in wording.headlines(report, totals)]
    return [f"  {line}" for line in _aligned(rows, is_left_aligned=[True, False, True])]


def _check_table(report: TeamReport) -> list[str]:
    """Return the table of the checks, followed by its legend. The row of column names is the section's title."""
    rows = [list(wording.COLUMNS)]
    rows += [[row.check, *wording.cells(row)] for row in report.checks]
    is_left_aligned = [title in _LEFT_ALIGNED for title in wording.COLUMNS]
    return [*_aligned(rows, is_left_aligned), wording.LEGEND]


def _rules(report: TeamReport) -> Iterator[list[str]]:
    """Yield a section for the rules of each status.

    The rules that no check enforces (`LEFT`) are many, so they are only counted, by the reason why.
    """
    for status, title in wording.STATUS_TITLES.items():
        if status is Status.LEFT:
            items = wording.why_left(report)
        else:
            rules = [rule for rule in report.rules if rule.status is status]
            items = [f"{rule.file}:{rule.line}  {_short(rule.text)}" for rule in rules]
        yield from _list_section(title, items)


def _describe_waivers(group: list[Waiver]) -> str:
    """Return one line for a group of waivers that share a check and a reason."""
    first = group[0]
    return f"{first.check}  {first.path}:{first.line}{wording.other_places(group)}  {_short(first.reason)}"


def _list_section(title: str, items: list[str]) -> Iterator[list[str]]:
    """Yield one section that lists the first items and counts the rest. Yield nothing if there are no items."""
    if items:
        lines = [*items[:_MAX_ITEMS], *wording.more(len(items), _MAX_ITEMS)]
        yield [title, *(f"  {line}" for line in lines)]


def _aligned(rows: list[list[str]], is_left_aligned: Sequence[bool]) -> Iterator[str]:
    """Yield each row as a line, with its cells padded so that the columns line up."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        columns = zip(row, widths, is_left_aligned, strict=True)
        cells = [cell.ljust(width) if is_left else cell.rjust(width) for cell, width, is_left in columns]
        yield "  ".join(cells).rstrip()


def _short(text: str) -> str:
    return shorten(text, _TEXT_WIDTH)
