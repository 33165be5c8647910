"""What `sync` made of the rules files, as text and as JSON.

A rule is a statement in a file such as AGENTS.md, and has the type `Lesson`. Its "entry" is what the lock file
records of it: the outcome, and the ids of its checks. An unmatched entry is one whose rule was not found.
A rule is "pending" if a model has yet to read it. The library holds ready-made checks, and `sync` suggests those
that seem to fit a pending rule. "Old findings" are a new check's findings in the code that is already there.
"""

import itertools
import textwrap
from collections import Counter
from typing import Any, NamedTuple

from tacitlint.core.project import LOCK_FILE
from tacitlint.core.severity import Severity
from tacitlint.lint.check import Check
from tacitlint.papercuts import fields
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.sync.drift import Drift
from tacitlint.promote.sync.plan import Plan, check_ids
from tacitlint.render import broken_rules
from tacitlint.render.terminal import Paint, count, safe_line, shorten
from tacitlint.rules.broken_rule import BrokenRule
from tacitlint.rules.lock import Outcome


class _Heading(NamedTuple):
    title: str
    style: str


class _Row(NamedTuple):
    """A check in the table, with the first rule that it enforces."""

    rule: Lesson
    check: Check


_HEADINGS_BY_SEVERITY = {
    Severity.ERROR: _Heading("Blocks", "good"),
    Severity.ASK: _Heading("Asks you first", "good"),
    Severity.WARNING: _Heading("Only warns", "warning"),
    Severity.REMINDER: _Heading("Reminds the agent", "reminder"),
    Severity.OFF: _Heading("Switched off", "dim"),
}
_WHY_NO_CHECK = {
    Outcome.PENDING: "pending: a model has to read these",
    Outcome.REMINDER: "for reminders, which `sync --draft` writes",
    Outcome.GENERAL: "general: they take judgement, and stay prose",
}
_WHY_STALE = "its rule has changed or gone."
_NO_RULES_FILES = (
    "No rules file was read. `sync` looks for AGENTS.md, CLAUDE.md, GEMINI.md, and the rules of\n"
    "Claude Code, Cursor and Copilot, but not in what git ignores. The setting `sources` names others."
)

_PENDING_SHOWN = 5
_FILES_NAMED = 3
_MIN_TEXT_WIDTH = 40
_NEW_RULE_WIDTH = 70


def as_json(plan: Plan, waiting: list[str]) -> dict[str, Any]:
    """Return the plan as JSON. `waiting` lists the files of requests to a model that have no answer yet."""
    rules = [
        {
            "file": lesson.file,
            "line": lesson.line,
            "end_line": lesson.end_line,
            "outcome": entry.outcome,
            "checks": entry.checks,
            "reason": entry.reason,
            "library": [check.id for check in plan.library_checks.get(lesson, [])],
        }
        for lesson, entry in plan.rules
    ]
    return {
        "rules": rules,
        "waiting": waiting,
        "removed": plan.removals,
        "stale": _stale_check_ids(plan),
        "problems": plan.failures + plan.problems,
    }


def as_text(
    plan: Plan, broken: list[BrokenRule], dry_run: bool, is_installed: bool, width: int, paint: Paint
) -> str:
    """Return the table for a terminal of `width` columns: checks, rules without a check, and next steps.

    `broken` are the rules that have hits; only those without a check are listed. `is_installed` says whether
    `tacitlint init` has set up an agent.
    """
    # Even with no rules file left, the table has to say what became of the checks of the former rules.
    has_former_rules = plan.removals or plan.unmatched_entries
    if not plan.files and not has_former_rules:
        return _NO_RULES_FILES
    sections = [
        [paint(_headline(plan), "bold")],
        *_check_sections(plan, width, paint),
        _no_check_section(plan, width, paint),
        *_library_sections(plan, width, paint),
        broken_rules.as_lines([rule for rule in broken if not rule.checks]),
        _former_checks_section(plan, dry_run, paint),
        _next_section(_next_steps(plan, dry_run, is_installed), paint),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def drift_as_lines(drift: Drift) -> list[str]:
    """Return the report of `sync --check`: how the rules files and the checks differ from the lock."""
    lines = [f"error: {check_id} {complaint}." for check_id, complaint in drift.errors]
    for rule in drift.new_rules:
        lines.append(f"warning: {rule.place} is a new rule: {_excerpt(rule, _NEW_RULE_WIDTH)}")
    for check_id in _stale_check_ids(drift.plan):
        lines.append(f"warning: {check_id} is stale: {_WHY_STALE}")
    if drift.errors or drift.new_rules:
        lines.append("Run `tacitlint sync`.")
    elif not drift.plan.problems:
        lines.append(f"{LOCK_FILE} is in step with {count(len(drift.plan.files), 'rules file')}.")
    return lines


def _headline(plan: Plan) -> str:
    """Return a line such as "12 rules in AGENTS.md, 5 with a check"."""
    outcomes = Counter(entry.outcome for _, entry in plan.rules)
    rule_count = len(plan.rules) - outcomes[Outcome.DESCRIPTION]  # a statement that only describes is no rule
    has_few_files = 0 < len(plan.files) <= _FILES_NAMED
    where = ", ".join(plan.files) if has_few_files else count(len(plan.files), "rules file")
    headline = f"{count(rule_count, 'rule')} in {where}, {outcomes[Outcome.CHECK]} with a check"
    with_reminder = [rule for rule, entry in plan.rules if entry.outcome is Outcome.REMINDER and entry.checks]
    if with_reminder:
        headline += f", {len(with_reminder)} with a reminder"
    return safe_line(f"{headline}.")


def _rows(plan: Plan) -> list[_Row]:
    """Return a row for each check that some rule has, in the order of the rules."""
    rows: dict[str, _Row] = {}
    for rule, entry in plan.rules:
        for check_id in entry.checks:
            if check_id in plan.checks:  # a check that does not load gets no row
                rows.setdefault(check_id, _Row(rule, plan.checks[check_id]))
    return list(rows.values())


def _check_sections(plan: Plan, width: int, paint: Paint) -> list[list[str]]:
    """Return a section for each severity that some check has."""
    all_rows = _rows(plan)
    sections = []
    for severity, heading in _HEADINGS_BY_SEVERITY.items():
        rows = [row for row in all_rows if row.check.severity is severity]
        if rows:
            title = paint(f"{heading.title} ({len(rows)})", heading.style)
            sections.append([title, *_format_rows(rows, plan, width, paint)])
    return sections


def _format_rows(rows: list[_Row], plan: Plan, width: int, paint: Paint) -> list[str]:
    """Return the rows in columns (the rule's line, the check's id, its message), under their rules files."""
    number_width = max(len(str(row.rule.line)) for row in rows)
    id_width = max(len(row.check.id) for row in rows)
    message_indent = f"    {' ' * number_width}  {' ' * id_width}  "  # a row with its first two columns blank
    message_width = max(width - len(message_indent), _MIN_TEXT_WIDTH)
    lines = []
    for file, rows_of_file in itertools.groupby(rows, key=lambda row: row.rule.file):
        lines.append(f"  {safe_line(file)}")
        for rule, check in rows_of_file:
            number = paint(str(rule.line).rjust(number_width), "dim")
            check_id = paint(check.id.ljust(id_width), "bold")
            message = _message(check, plan.old_findings.get(check.id, 0), message_width, paint)
            lines.append(f"    {number}  {check_id}  {message}")
            for line in _why_demoted(check, message_width):
                lines.append(message_indent + paint(line, "dim"))
    return lines


def _message(check: Check, old_findings: int, width: int, paint: Paint) -> str:
    """Return a check's message, with a remark such as "3 old" if it has findings in existing code."""
    if not old_findings:
        return safe_line(shorten(check.message, width))
    remark = f"  {old_findings:,} old"
    return safe_line(shorten(check.message, width - len(remark))) + paint(remark, "dim")


def _why_demoted(check: Check, width: int) -> list[str]:
    """Return the reason why a check was demoted, in at most two lines, or [] if it was not."""
    # `demoted` stays in the check's file when a person sets another severity, and is then out of date.
    if check.severity not in (Severity.WARNING, Severity.REMINDER) or not check.demoted:
        return []
    return textwrap.wrap(safe_line(check.demoted), width, max_lines=2, placeholder="…")


def _no_check_section(plan: Plan, width: int, paint: Paint) -> list[str]:
    """Return the section that counts the rules without a check, by reason, and lists the first pending rules.

    Return [] if every rule has a check.
    """
    without_check = [(rule, entry) for rule, entry in plan.rules if not entry.checks]
    total = sum(entry.outcome in _WHY_NO_CHECK for _, entry in without_check)  # descriptions do not count
    if not total:
        return []
    number_width = len(str(total))
    lines = [paint(f"No check ({total})", "bold")]
    for outcome, reason in _WHY_NO_CHECK.items():
        rules = [rule for rule, entry in without_check if entry.outcome == outcome]
        if rules:
            lines.append(f"  {len(rules):>{number_width}} {reason}")
        if outcome == Outcome.PENDING:
            lines += [paint(line, "dim") for line in _list_pending(rules, width)]
    return lines


def _list_pending(rules: list[Lesson], width: int) -> list[str]:
    """Return a line for each of the first few rules, with its place and an excerpt. A last line counts the rest."""
    lines = []
    for rule in rules[:_PENDING_SHOWN]:
        lead = f"      {safe_line(rule.place)}  "
        lines.append(lead + _excerpt(rule, max(width - len(lead), _MIN_TEXT_WIDTH)))
    if len(rules) > _PENDING_SHOWN:
        lines.append(f"      and {len(rules) - _PENDING_SHOWN} more, listed in {LOCK_FILE}")
    return lines


def _library_sections(plan: Plan, width: int, paint: Paint) -> list[list[str]]:
    """Return up to two sections on the library checks that fit pending rules: those already added, and the rest."""
    sections = []
    for title, is_added in [("Added from the library", True), ("In the library", False)]:
        if rules_by_check_id := _rules_by_library_check_id(plan, is_added):
            heading = paint(f"{title}, near a pending rule ({len(rules_by_check_id)})", "bold")
            sections.append([heading, *_list_library_checks(rules_by_check_id, width, paint)])
    return sections


def _list_library_checks(rules_by_check_id: dict[str, Lesson], width: int, paint: Paint) -> list[str]:
    """Return a line for each check: its id, and the place and an excerpt of the rule that it fits."""
    id_width = max(map(len, rules_by_check_id))
    lines = []
    for check_id, rule in rules_by_check_id.items():
        place = safe_line(rule.place)
        lead_width = len(f"  {check_id:<{id_width}}  {place}  ")  # measured without the colour codes
        excerpt = _excerpt(rule, max(width - lead_width, _MIN_TEXT_WIDTH))
        lines.append(f"  {paint(check_id.ljust(id_width), 'bold')}  {paint(place, 'dim')}  {excerpt}")
    return lines


def _rules_by_library_check_id(plan: Plan, is_added: bool) -> dict[str, Lesson]:
    """Map the id of each suggested library check to the first pending rule that it fits.

    If `is_added`, return only the checks that the project already has. Otherwise return only those that it lacks.
    """
    rules_by_check_id: dict[str, Lesson] = {}
    for rule, checks in plan.library_checks.items():
        for check in checks:
            if (check.id in plan.checks) == is_added:
                rules_by_check_id.setdefault(check.id, rule)
    return rules_by_check_id


def _former_checks_section(plan: Plan, dry_run: bool, paint: Paint) -> list[str]:
    """Return a line for each check whose rule was not found, saying that it is removed or why it is kept."""
    removed = paint("Would remove" if dry_run else "Removed", "bold")
    kept = paint("Kept", "warning")
    lines = [f"{removed} {safe_line(file)}: no rule asks for it now." for file in plan.removals]
    for check_id in _check_ids_kept_for_now(plan):
        lines.append(
            f"{kept} {safe_line(check_id)} until its rules file has been read again, by `sync --draft`."
        )
    for check_id in _stale_check_ids(plan):
        # A check file's first line says that `sync` wrote it. Without that line, the check counts as hand-written.
        remedy = "Delete it, or its first line to keep it."
        lines.append(f"{kept} {safe_line(check_id)}, which is stale: {_WHY_STALE} {remedy}")
    return lines


def _next_steps(plan: Plan, dry_run: bool, is_installed: bool) -> dict[str, str]:
    """Return the commands that are worth running next, each with what it is for."""
    steps = {}
    if dry_run:
        steps["the same without --dry-run"] = "write this; nothing was written"
    if any(entry.outcome == Outcome.PENDING for _, entry in plan.rules):
        steps["tacitlint sync --draft"] = "have a model read the pending rules"
    if suggested_ids := list(_rules_by_library_check_id(plan, is_added=False)):
        steps[f"tacitlint add --dry-run {suggested_ids[0]}"] = "see what a library check would find here"
    rows = _rows(plan)
    if rows and not dry_run:
        steps[f"tacitlint explain {rows[0].check.id}"] = "see a check, and the evidence that it passed"
        if any(plan.old_findings.values()):
            steps["tacitlint check"] = "list the old findings; only new ones block"
        if not is_installed:
            steps["tacitlint init"] = "enforce the checks in the agent and in git"
    return steps


def _next_section(steps: dict[str, str], paint: Paint) -> list[str]:
    if not steps:
        return []
    command_width = max(len(command) for command in steps)
    lines = [paint("Next", "bold")]
    for command, purpose in steps.items():
        lines.append(f"  {command:<{command_width}}  {paint(purpose, 'dim')}")
    return lines


def _stale_check_ids(plan: Plan) -> list[str]:
    """Return the checks whose rule has changed or gone, but which `sync` may not remove, such as edited ones."""
    return sorted(check_ids(entry for entry in plan.unmatched_entries if entry.stale))


def _check_ids_kept_for_now(plan: Plan) -> list[str]:
    """Return the checks whose rule was not found but may still exist.

    Either its rules file is unreadable, or it may have been reworded and a model has yet to read the new wording.
    """
    return sorted(check_ids(entry for entry in plan.unmatched_entries if not entry.stale))


def _excerpt(rule: Lesson, width: int) -> str:
    return safe_line(shorten(fields.one_line(rule.text), width))
