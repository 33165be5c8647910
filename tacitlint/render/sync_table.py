"""What `sync` made of the rules files."""

import textwrap
from collections import Counter
from typing import Any

from tacitlint.core.project import LOCK_FILE
from tacitlint.lint.check import Check
from tacitlint.papercuts import fields
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.sync.drift import Drift
from tacitlint.promote.sync.plan import Plan
from tacitlint.render.terminal import Paint, count, safe_line, shorten
from tacitlint.rules.lock import Outcome

_SECTIONS = {
    "error": ("Blocks", "good"),
    "ask": ("Asks you first", "good"),
    "warning": ("Only warns", "warning"),
    "off": ("Switched off", "dim"),
}
_LEFT = {
    Outcome.PENDING: "pending: a model has to read these",
    Outcome.REMINDER: "for reminders: they take judgement, at a moment that a program can see",
    Outcome.GENERAL: "general: they take judgement, and stay prose",
}
_STALE = "its rule has changed or gone."
_PENDING_SHOWN = 5
_FILES_NAMED = 3
_NARROWEST_MESSAGE = 40


def as_json(plan: Plan, waiting: list[str]) -> dict[str, Any]:
    rules = [
        {
            "file": lesson.file,
            "line": lesson.line,
            "end_line": lesson.end_line,
            "outcome": entry.outcome,
            "checks": entry.checks,
            "reason": entry.reason,
        }
        for lesson, entry in plan.rules
    ]
    return {
        "rules": rules,
        "waiting": waiting,
        "removed": plan.removals,
        "stale": _stale(plan),
        "problems": plan.failures + plan.problems,
    }


def as_text(plan: Plan, dry_run: bool, is_installed: bool, width: int, paint: Paint) -> str:
    if not (plan.files or plan.removals or plan.kept):
        return (
            "No rules file was read. `sync` looks for AGENTS.md, CLAUDE.md, GEMINI.md, and the rules of\n"
            "Claude Code, Cursor and Copilot, but not in what git ignores. The setting `sources` names others."
        )
    sections = [[paint(_headline(plan), "bold")]]
    for severity, (title, style) in _SECTIONS.items():
        if checks := [(lesson, check) for lesson, check in _checks(plan) if check.severity == severity]:
            sections.append(
                [paint(f"{title} ({len(checks)})", style), *_check_rows(checks, plan, width, paint)]
            )
    sections.append(_left(plan, width, paint))
    sections.append(_retired(plan, dry_run, paint))
    steps = _next_steps(plan, dry_run, is_installed)
    if steps:
        column = max(map(len, steps))
        sections.append(
            [
                paint("Next", "bold"),
                *(f"  {command:<{column}}  {paint(why, 'dim')}" for command, why in steps.items()),
            ]
        )
    return "\n\n".join("\n".join(section) for section in sections if section)


def drift_as_lines(drift: Drift) -> list[str]:
    lines = [f"error: {name} {text}." for name, text in drift.errors]
    lines += [f"warning: {rule.place} is a new rule: {_gist(rule, 70)}" for rule in drift.new_rules]
    lines += [f"warning: {name} is stale: {_STALE}" for name in _stale(drift.plan)]
    if drift.errors or drift.new_rules:
        return [*lines, "Run `tacitlint sync`."]
    if drift.plan.problems:
        return lines
    return [*lines, f"{LOCK_FILE} is in step with {count(len(drift.plan.files), 'rules file')}."]


def _headline(plan: Plan) -> str:
    outcomes = Counter(entry.outcome for _, entry in plan.rules)
    rules = len(plan.rules) - outcomes[Outcome.DESCRIPTION]
    where = (
        ", ".join(plan.files) if 0 < len(plan.files) <= _FILES_NAMED else count(len(plan.files), "rules file")
    )
    return safe_line(f"{count(rules, 'rule')} in {where}, {outcomes[Outcome.CHECK]} with a check.")


def _checks(plan: Plan) -> list[tuple[Lesson, Check]]:
    """Return each check once, with the first rule that it enforces."""
    found: dict[str, tuple[Lesson, Check]] = {}
    for lesson, entry in plan.rules:
        for name in entry.checks:
            if name in plan.checks:
                found.setdefault(name, (lesson, plan.checks[name]))
    return list(found.values())


def _check_rows(checks: list[tuple[Lesson, Check]], plan: Plan, width: int, paint: Paint) -> list[str]:
    id_width = max(len(check.id) for _, check in checks)
    line_width = max(len(str(lesson.line)) for lesson, _ in checks)
    margin = 4 + line_width + 2 + id_width + 2
    room = max(width - margin, _NARROWEST_MESSAGE)
    rows, file = [], None
    for lesson, check in checks:
        if lesson.file != file:
            file = lesson.file
            rows.append(f"  {safe_line(file)}")
        old = plan.old_findings.get(check.id)
        remark = f"  {old:,} old" if old else ""
        message = safe_line(shorten(check.message, room - len(remark)))
        number = paint(f"{lesson.line:>{line_width}}", "dim")
        rows.append(
            f"    {number}  {paint(f'{check.id:<{id_width}}', 'bold')}  {message}{paint(remark, 'dim') if old else ''}"
        )
        if check.severity == "warning" and check.demoted:
            reason = textwrap.wrap(safe_line(check.demoted), room, max_lines=2, placeholder="…")
            rows += [" " * margin + paint(line, "dim") for line in reason]
    return rows


def _left(plan: Plan, width: int, paint: Paint) -> list[str]:
    by_outcome = {
        outcome: [lesson for lesson, entry in plan.rules if entry.outcome == outcome] for outcome in _LEFT
    }
    total = sum(map(len, by_outcome.values()))
    if not total:
        return []
    lines = [paint(f"No check ({total})", "bold")]
    for outcome, lessons in by_outcome.items():
        if lessons:
            lines.append(f"  {len(lessons):>{len(str(total))}} {_LEFT[outcome]}")
        if outcome == Outcome.PENDING:
            for lesson in lessons[:_PENDING_SHOWN]:
                room = max(width - len(lesson.place) - 8, _NARROWEST_MESSAGE)
                lines.append(paint(f"      {safe_line(lesson.place)}  {_gist(lesson, room)}", "dim"))
            if len(lessons) > _PENDING_SHOWN:
                lines.append(
                    paint(f"      and {len(lessons) - _PENDING_SHOWN} more, listed in {LOCK_FILE}", "dim")
                )
    return lines


def _retired(plan: Plan, dry_run: bool, paint: Paint) -> list[str]:
    verb, kept = paint("Would remove" if dry_run else "Removed", "bold"), paint("Kept", "warning")
    lines = [f"{verb} {safe_line(file)}: no rule asks for it now." for file in plan.removals]
    for name in sorted({name for entry in plan.kept if not entry.stale for name in entry.checks}):
        lines.append(f"{kept} {safe_line(name)} until its rules file has been read again, by `sync --draft`.")
    for name in _stale(plan):
        lines.append(
            f"{kept} {safe_line(name)}, which is stale: {_STALE} Delete it, or its first line to keep it."
        )
    return lines


def _next_steps(plan: Plan, dry_run: bool, is_installed: bool) -> dict[str, str]:
    steps = {}
    if dry_run:
        steps["the same without --dry-run"] = "write this; nothing was written"
    if any(entry.outcome == Outcome.PENDING for _, entry in plan.rules):
        steps["tacitlint sync --draft"] = "have a model read the pending rules"
    checks = _checks(plan)
    if checks and not dry_run:
        steps[f"tacitlint explain {checks[0][1].id}"] = "see a check, and the evidence that it passed"
        if any(plan.old_findings.values()):
            steps["tacitlint check"] = "list the old findings; only new ones block"
        if not is_installed:
            steps["tacitlint init"] = "enforce the checks in the agent and in git"
    return steps


def _stale(plan: Plan) -> list[str]:
    return sorted({name for entry in plan.kept if entry.stale for name in entry.checks})


def _gist(lesson: Lesson, length: int) -> str:
    return safe_line(shorten(fields.one_line(lesson.text), length))
