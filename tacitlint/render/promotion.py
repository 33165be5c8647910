"""What `promote` made of each lesson, as text and as JSON."""

import textwrap
from collections import defaultdict
from typing import Any

from tacitlint.lint.check import COMMAND, MESSAGE, STATE
from tacitlint.papercuts import fields
from tacitlint.promote import check_file
from tacitlint.promote.promotion import FAILED, PromotedCheck, Promotion
from tacitlint.render import text
from tacitlint.render.terminal import Paint, count, safe, safe_line, shorten

_MATCHES_SHOWN = 3
_MAX_DESCRIBED_PER_REASON = 20  # with more lessons than this for one reason, only their ids are listed
_LINE_WIDTH = 110
_LESSON_WIDTH = 100
_MATCH_WIDTH = 80


def describe_all(promotions: list[Promotion], dry_run: bool, paint: Paint) -> str:
    """Return a paragraph for each lesson. The lessons that got checks come last.

    If many lessons have no check for the same reason, they share one paragraph.
    """
    without_check_by_reason = defaultdict(list)
    with_check = []
    for promotion in promotions:
        if promotion.checks:
            with_check.append(promotion)
        else:
            without_check_by_reason[_reason(promotion)].append(promotion)
    paragraphs = []
    for reason, group in without_check_by_reason.items():
        if len(group) > _MAX_DESCRIBED_PER_REASON:
            paragraphs.append(_describe_group(group, reason, paint))
        else:
            paragraphs += [_describe_unpromoted(promotion, paint) for promotion in group]
    paragraphs += [_describe_promoted(promotion, dry_run, paint) for promotion in with_check]
    return "\n\n".join(paragraphs)


def summary(promotions: list[Promotion], dry_run: bool) -> str:
    """Return the closing line, such as "3 checks from 2 lessons"."""
    checks = sum(len(promotion.checks) for promotion in promotions)
    totals = f"{count(checks, 'check')} from {count(len(promotions), 'lesson')}."
    return f"{totals} Nothing was written." if dry_run else totals


def as_json(promotion: Promotion) -> dict[str, Any]:
    """Return one lesson's result. The keys `check`, `toml` and `severity` describe only its first check.

    `matches` counts what all its checks find in the working tree.
    """
    first = promotion.checks[0] if promotion.checks else None
    return {
        "id": promotion.papercut.id,
        "state": promotion.state,
        "outcome": promotion.outcome,
        "reason": _reason(promotion),
        "check": first.check.file if first else None,
        "checks": [promoted.check.file for promoted in promotion.checks],
        "toml": first.text if first else None,
        "severity": first.check.severity if first else None,
        "matches": sum(len(promoted.proposal.tree_verdict.findings) for promoted in promotion.checks),
    }


def _reason(promotion: Promotion) -> str:
    """Return how a lesson's checks were made, or why it has none, without a full stop.

    If a model might yet draft a check, add the command that asks one.
    """
    reason = promotion.reason.rstrip(".")
    if promotion.needs_model:
        return f"{reason}. It is pending: `tacitlint promote --draft` would ask a model"
    return reason


def _describe_group(group: list[Promotion], reason: str, paint: Paint) -> str:
    """Return one paragraph that lists the ids of lessons with the same reason."""
    ids = ", ".join(promotion.papercut.id for promotion in group)
    wrapped = textwrap.indent(textwrap.fill(ids, _LINE_WIDTH, break_on_hyphens=False), "  ")
    return f"{len(group)} lessons, no check: {safe_line(reason)}.\n{paint(wrapped, 'dim')}"


def _describe_unpromoted(promotion: Promotion, paint: Paint) -> str:
    """Return a paragraph with what the lesson asks for, and why it got no check."""
    state = paint(promotion.state, "error" if promotion.state == FAILED else "dim")
    lesson = shorten(fields.summary(promotion.papercut.text), _LESSON_WIDTH)
    lines = [
        _heading(state, promotion, paint),
        f"  {safe_line(lesson)}",
        f"  no check: {safe_line(_reason(promotion))}.",
    ]
    return "\n".join(lines)


def _describe_promoted(promotion: Promotion, dry_run: bool, paint: Paint) -> str:
    """Return a paragraph with the TOML and the effect of each of the lesson's checks."""
    state = paint("would promote" if dry_run else promotion.state, "good")
    lines = [_heading(state, promotion, paint)]
    origin = promotion.reason  # how the checks were made, such as "its wording"
    for promoted in promotion.checks:
        toml = check_file.without_header(promoted.text).strip()  # the header says which command wrote it
        lines.append(f"  {promoted.check.file}, from {origin}:")
        lines.append(textwrap.indent(safe(toml), "    "))
        lines += describe_effect(promoted)
    return "\n".join(lines)


def _heading(state: str, promotion: Promotion, paint: Paint) -> str:
    papercut = promotion.papercut
    return f"{state} {paint(papercut.id, 'bold')} ({safe_line(papercut.place)})"


def describe_effect(promoted: PromotedCheck) -> list[str]:
    """Return lines that say where a check applies, what it finds today, and how many commits it would have stopped."""
    check = promoted.check
    tree = promoted.proposal.tree_verdict  # the check's verdict on the working tree
    replay = promoted.proposal.replay  # what it would have done to the recent commits
    lines = []
    if check.judges not in (COMMAND, MESSAGE):
        lines.append(f"  scope: {safe_line(', '.join(check.paths)) or 'the whole repository'}")
    if check.severity.reminds:  # a reminder marks no mistakes, so its matches in the tree do not matter
        if replay.commit_count:
            lines.append(
                f"  backtest: would have fired on {len(replay.stopped)} of {count(replay.commit_count, 'commit')}"
            )
        return lines
    if check.judges == STATE:  # only a check on files as they stand, not on a change, can scan the tree
        matches = count(len(tree.findings), "match", "matches")
        lines.append(f"  already in the tree: {matches} in {count(tree.file_count, 'file')}")
    for finding in tree.findings[:_MATCHES_SHOWN]:
        lines.append(f"    {text.place(finding)}  {safe(shorten(finding.line_text.strip(), _MATCH_WIDTH))}")
    if replay.commit_count:
        commits = count(replay.commit_count, "commit")
        lines.append(f"  backtest: would have stopped {len(replay.stopped)} of {commits}")
    if tree.findings:
        lines += [
            "  Only new ones block. A whole-file run (`pre-commit run --all-files`) reports the old ones too:",
            f"  set TACITLINT_BASE=<ref> there, or run `tacitlint check --waive-existing {check.id}`.",
        ]
    return lines
