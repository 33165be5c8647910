"""The phrases of the team's report that all its formats share.

"Old findings" are a check's findings in code that is already committed. They are counted at a few commits, the
"samples", from the oldest up to HEAD. A rule is "left" if no check enforces it.
"""

import math
from collections import Counter, defaultdict
from typing import NamedTuple

from tacitlint.core.severity import Severity
from tacitlint.render.terminal import count
from tacitlint.report.figures import CheckRow, Count, Status, TeamReport, Totals, Waiver

COLUMNS = ("Check", "Effect", "Old findings", "Over time", "Flagged commits", "Waivers", "Trailers")
NOT_APPLICABLE = "–"
COVERS_NO_FILE = "covers no file"
AGENT_ONLY = "agent only"
LEGEND = f"({NOT_APPLICABLE} does not apply; ? could not be counted; 3+ is at least 3)"

_EFFECT_BY_SEVERITY = {
    Severity.ERROR: "blocks",
    Severity.ASK: "asks",
    Severity.WARNING: "warns",
    Severity.REMINDER: "reminds",
    Severity.OFF: "off",
    None: "broken",
}
STATUS_TITLES = {
    Status.BLOCKS: "Rules that block",
    Status.ASKS: "Rules that ask the user",
    Status.WARNS: "Rules that warn",
    Status.REMINDS: "Rules that remind the agent",
    Status.LEFT: "Rules that are left",
}
_PARTICIPLES = {"blocks": "blocking", "asks": "asking", "warns": "warning", "reminds": "reminding"}
_SHOWN_EVEN_IF_ZERO = (Status.BLOCKS, Status.REMINDS, Status.LEFT)
_BARS = "▁▂▃▄▅▆▇█"


class Headline(NamedTuple):
    title: str
    figure: str
    detail: str


class Headlines(NamedTuple):
    rules: Headline
    checks: Headline
    old_findings: Headline
    stopped: Headline
    exemptions: Headline


def figure(value: Count | None) -> str:
    """Return a count as text: "3", or "3+" for at least 3, "?" if it is unknown, and a dash if it does not apply."""
    if value is None:
        return NOT_APPLICABLE
    if value.count is None:
        return "?"
    return f"{value.count:,}" if value.complete else f"{value.count:,}+"


def effect(row: CheckRow) -> str:
    """Return what a check does with a finding, in one word, or "broken" if the check does not load."""
    return _EFFECT_BY_SEVERITY[row.severity]


def checks_by_effect(report: TeamReport) -> dict[str, int]:
    """Return how many checks have each `effect` that occurs, the strongest first."""
    numbers = Counter(effect(row) for row in report.checks)
    return {word: numbers[word] for word in _EFFECT_BY_SEVERITY.values() if numbers[word]}


def headlines(report: TeamReport, totals: Totals) -> Headlines:
    """Return the figures at the top of the report, each with a title and a phrase that gives details."""
    if len(report.samples) > 1:
        earlier = f"{figure(totals.old_findings[0])} on {report.samples[0].day}"
    else:
        earlier = "no earlier commit to compare"
    replayed = f"of the last {count(report.replayed, 'commit')}" if report.replayed else "no commit to replay"
    return Headlines(
        Headline("Rules", figure(Count.total(totals.rules.values())), _describe_rule_counts(totals)),
        Headline("Checks", figure(totals.checks), _describe_check_counts(report)),
        Headline("Old findings", figure(totals.old_findings[-1]), earlier),
        Headline("Would have stopped", figure(totals.stopped), replayed),
        Headline(
            "Exceptions",
            figure(Count.total([totals.waivers, totals.trailers])),
            f"{figure(totals.waivers)} by waiver, {figure(totals.trailers)} by trailer",
        ),
    )


def _describe_rule_counts(totals: Totals) -> str:
    """Return a phrase such as "3 blocking, 0 reminding, 9 left". Other statuses show only if some rule has them."""
    phrases = [
        f"{figure(number)} {_PARTICIPLES.get(status, status)}"
        for status, number in totals.rules.items()
        if number.count or status in _SHOWN_EVEN_IF_ZERO
    ]
    return ", ".join(phrases)


def _describe_check_counts(report: TeamReport) -> str:
    """Return a phrase such as "3 blocking, 1 warning, 2 off"."""
    phrases = [
        f"{number:,} {_PARTICIPLES.get(word, word)}" for word, number in checks_by_effect(report).items()
    ]
    return ", ".join(phrases) or "none was read"


def cells(row: CheckRow) -> list[str]:
    """Return a check's row of the table: a text for each of `COLUMNS`, except the column with the check's id."""
    remarks = []
    if row.agent_only:
        remarks.append(AGENT_ONLY)
    if row.override:
        remarks.append("override")
    return [
        f"{effect(row)} ({', '.join(remarks)})" if remarks else effect(row),
        figure(row.old_findings[-1] if row.old_findings else None),
        _over_time(row),
        figure(row.flagged),
        figure(row.waivers),
        figure(row.trailers),
    ]


def has_trend(counts: list[Count] | None) -> bool:
    """True if a check's old findings are worth drawing. `counts` has their number at each sample.

    They are not if there is only one sample, if every count is 0, or if every count is unknown.
    """
    if counts is None or len(counts) == 1:
        return False
    all_zero = all(value.count == 0 for value in counts)
    all_unknown = all(value.count is None for value in counts)
    return not all_zero and not all_unknown


def _over_time(row: CheckRow) -> str:
    """Return a chart of a check's old findings, with a bar for each sample and the oldest count: "█▅▂ from 12".

    Return a remark instead if the check covers no file, and "" if there is nothing worth drawing.
    """
    counts = row.old_findings
    if row.covers_no_file:
        return COVERS_NO_FILE
    if counts is None or not has_trend(counts):
        return ""
    highest = max(value.count or 1 for value in counts)  # at least 1, since `_bar` divides by it
    bars = "".join(_bar(value.count, highest) for value in counts)
    return f"{bars} from {figure(counts[0])}"


def _bar(number: int | None, highest: int) -> str:
    """Return the bar for a number from 0 to `highest`, or "?" if it is unknown. Only 0 gets the lowest bar."""
    if number is None:
        return "?"
    return _BARS[math.ceil(number * (len(_BARS) - 1) / highest)]


def more(total: int, shown: int) -> list[str]:
    """Return one line that says how many items a list leaves out, or [] if it shows them all."""
    if total <= shown:
        return []
    return [f"and {total - shown:,} more, which `tacitlint report --html` lists"]


def waivers_by_reason(report: TeamReport) -> list[list[Waiver]]:
    """Group the waivers that share a check and a reason, as those added in bulk do. The largest group is first."""
    groups = defaultdict(list)
    for waiver in report.waivers:
        groups[waiver.check, waiver.reason].append(waiver)
    return sorted(groups.values(), key=len, reverse=True)


def other_places(group: list[Waiver]) -> str:
    """Return a suffix such as " and 3 more" to put after the place of a group's first waiver, or "" for a lone one."""
    return f" and {len(group) - 1:,} more" if len(group) > 1 else ""


def why_left(report: TeamReport) -> list[str]:
    """Return a line such as "it takes judgement: 12 rules" for each reason why rules are left, commonest first."""
    reasons = Counter(rule.reason for rule in report.rules if rule.status is Status.LEFT)
    return [f"{reason}: {count(number, 'rule')}" for reason, number in reasons.most_common()]
