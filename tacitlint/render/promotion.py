"""What `promote` made of each lesson."""

import textwrap
from collections import defaultdict
from typing import Any

from tacitlint.lint.check import COMMAND, STATE
from tacitlint.papercuts import fields
from tacitlint.papercuts.papercut import ADVICE
from tacitlint.promote.promotion import FAILED, CheckFile, Promotion
from tacitlint.render import text
from tacitlint.render.terminal import Paint, count, safe, safe_line, shorten
from tacitlint.rules.lock import Outcome

_MATCHES_SHOWN = 3
_LESSONS_SHOWN = 20


def describe_all(promotions: list[Promotion], dry_run: bool, paint: Paint) -> str:
    """Return a paragraph for each lesson, with the checks last. Many lessons with one reason share one."""
    by_reason = defaultdict(list)
    for promotion in promotions:
        if not promotion.files:
            by_reason[_reason(promotion)].append(promotion)
    parts = []
    for reason, alike in by_reason.items():
        if len(alike) > _LESSONS_SHOWN:
            ids = textwrap.fill(", ".join(each.papercut.id for each in alike), 110, break_on_hyphens=False)
            listed = paint(textwrap.indent(ids, "  "), "dim")
            parts.append(f"{len(alike)} lessons, no check: {safe_line(reason)}.\n{listed}")
        else:
            parts += [_describe(promotion, dry_run, paint) for promotion in alike]
    parts += [_describe(promotion, dry_run, paint) for promotion in promotions if promotion.files]
    return "\n\n".join(parts)


def summary(promotions: list[Promotion], dry_run: bool) -> str:
    checks = sum(len(promotion.files) for promotion in promotions)
    made = f"{count(checks, 'check')} from {count(len(promotions), 'lesson')}."
    return f"{made} Nothing was written." if dry_run else made


def as_json(promotion: Promotion) -> dict[str, Any]:
    first = promotion.files[0] if promotion.files else None
    return {
        "id": promotion.papercut.id,
        "state": promotion.state,
        "outcome": promotion.outcome,
        "reason": _reason(promotion),
        "check": first.check.file if first else None,
        "checks": [file.check.file for file in promotion.files],
        "toml": first.text if first else None,
        "severity": first.check.severity if first else None,
        "matches": sum(len(file.proposal.tree.findings) for file in promotion.files),
    }


def _reason(promotion: Promotion) -> str:
    reason = promotion.reason.rstrip(".")
    if promotion.state == ADVICE and promotion.outcome == Outcome.PENDING:
        return f"{reason}. It is pending: `tacitlint promote --draft` would settle it"
    return reason


def _describe(promotion: Promotion, dry_run: bool, paint: Paint) -> str:
    papercut = promotion.papercut
    if promotion.files:
        word = paint("would promote" if dry_run else promotion.state, "good")
        lines = [line for file in promotion.files for line in _describe_check(file, promotion.reason)]
    else:
        word = paint(promotion.state, "error" if promotion.state == FAILED else "dim")
        lines = [f"  {safe_line(shorten(fields.summary(papercut.text), 100))}"]
        lines.append(f"  no check: {safe_line(_reason(promotion))}.")
    return "\n".join([f"{word} {paint(papercut.id, 'bold')} ({safe_line(papercut.place)})", *lines])


def _describe_check(file: CheckFile, origin: str) -> list[str]:
    check, tree, replay = file.check, file.proposal.tree, file.proposal.replay
    body = file.text.partition("\n")[2] if file.text.startswith("# Written by") else file.text
    lines = [f"  {check.file}, from {origin}:", textwrap.indent(safe(body.strip()), "    ")]
    if check.judges != COMMAND:
        lines.append(f"  scope: {safe_line(', '.join(check.paths)) or 'the whole repository'}")
    if check.judges == STATE:
        found = count(len(tree.findings), "match", "matches")
        lines.append(f"  already in the tree: {found} in {count(tree.files, 'file')}")
    for finding in tree.findings[:_MATCHES_SHOWN]:
        lines.append(f"    {text.place(finding)}  {safe(shorten(finding.source.strip(), 80))}")
    if replay.commits:
        lines.append(
            f"  backtest: would have stopped {len(replay.stopped)} of {count(replay.commits, 'commit')}"
        )
    if tree.findings:
        lines += [
            "  Only new ones block. A whole-file run (`pre-commit run --all-files`) reports the old ones too:",
            f"  set TACITLINT_BASE=<ref> there, or run `tacitlint check --waive-existing {check.id}`.",
        ]
    return lines
