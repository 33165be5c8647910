"""What `promote` made of each lesson."""

import textwrap
from collections import defaultdict
from typing import Any

from tacitlint.lint.check import COMMAND, STATE
from tacitlint.papercuts import fields
from tacitlint.promote.pipeline import FAILED, Outcome
from tacitlint.render import text
from tacitlint.render.terminal import Paint, count, safe, safe_line, shorten

_MATCHES_SHOWN = 3
_LESSONS_SHOWN = 20


def describe_all(outcomes: list[Outcome], dry_run: bool, paint: Paint) -> str:
    """Checks come last, where the eye is. Many lessons with one reason share a paragraph."""
    by_reason = defaultdict(list)
    for own in (own for own in outcomes if not own.check):
        by_reason[own.reason].append(own)
    parts = []
    for reason, alike in by_reason.items():
        if len(alike) > _LESSONS_SHOWN:
            ids = textwrap.fill(", ".join(own.papercut.id for own in alike), 110, break_on_hyphens=False)
            parts.append(
                f"{len(alike)} lessons, no check: {safe_line(reason)}.\n{paint(textwrap.indent(ids, '  '), 'dim')}"
            )
        else:
            parts += [_describe(own, dry_run, paint) for own in alike]
    return "\n\n".join(parts + [_describe(own, dry_run, paint) for own in outcomes if own.check])


def _describe(outcome: Outcome, dry_run: bool, paint: Paint) -> str:
    papercut, check = outcome.papercut, outcome.check
    word = "would promote" if check and dry_run else outcome.state
    style = "good" if check else "error" if outcome.state == FAILED else "dim"
    lines = [f"{paint(word, style)} {paint(papercut.id, 'bold')} ({safe_line(papercut.place)})"]
    if check is None:
        lines += [f"  {safe_line(shorten(fields.summary(papercut.text), 100))}"]
        return "\n".join([*lines, f"  no check: {safe_line(outcome.reason).rstrip('.')}."])
    matches = outcome.proof.tree.findings
    lines += [
        f"  {check.file}, from {outcome.reason}:",
        textwrap.indent(
            safe(outcome.text.removeprefix(outcome.text.partition("\n")[0] + "\n").strip()), "    "
        ),
    ]
    if check.judges != COMMAND:
        lines.append(f"  scope: {safe_line(', '.join(check.paths)) or 'the whole repository'}")
    if check.judges == STATE:
        found, covered = count(len(matches), "match", "matches"), count(outcome.proof.tree.files, "file")
        lines.append(f"  already in the tree: {found} in {covered}")
    lines += [
        *(f"    {text.place(f)}  {safe(shorten(f.source.strip(), 80))}" for f in matches[:_MATCHES_SHOWN]),
    ]
    if outcome.proof.commits:
        lines.append(
            f"  backtest: would have stopped {outcome.proof.stopped} of {count(outcome.proof.commits, 'commit')}"
        )
    if matches:
        lines += [
            "  Only new ones block. A whole-file run (`pre-commit run --all-files`) reports the old ones too:",
            f"  set TACITLINT_BASE=<ref> there, or run `tacitlint check --waive-existing {check.id}`.",
        ]
    return "\n".join(lines)


def as_json(outcome: Outcome) -> dict[str, Any]:
    return {
        "id": outcome.papercut.id,
        "state": outcome.state,
        "reason": outcome.reason,
        "check": outcome.check.file if outcome.check else None,
        "toml": outcome.text or None,
        "severity": outcome.check.severity if outcome.check else None,
        "matches": len(outcome.proof.tree.findings),
    }
