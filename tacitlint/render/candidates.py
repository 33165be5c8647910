"""Candidates as text and as JSON: in a list, one at a time, and once accepted.

A candidate is a lesson that `mine` found, and that waits for the user to accept or dismiss it. Its evidence is
where the mistake was seen, and each such time is a "hit". Its `Repeat` names the papercut or the rule that already
says the same, or a rule that says the opposite.
"""

import dataclasses
import textwrap
from typing import Any

from tacitlint.learn.candidates.acceptance import Accepted, RuleHit
from tacitlint.learn.candidates.candidate_file import Candidate
from tacitlint.learn.candidates.repeats import QuotedRule, Repeat
from tacitlint.papercuts import fields
from tacitlint.promote.drafters import mined_block
from tacitlint.promote.promotion import PromotedCheck, Promotion
from tacitlint.render import promotion as render_promotion
from tacitlint.render.terminal import Paint, count, safe, safe_line, shorten

_SOURCES_IN_LIST = 3
_SOURCES_IN_FULL = 5
_SUMMARY_WIDTH = 120
_SOURCE_WIDTH = 20
_DETAIL_WIDTH = 80


def as_json(candidate: Candidate) -> dict[str, Any]:
    facts = candidate.facts
    return {
        "id": candidate.papercut.id,
        "text": mined_block.without_mined_parts(candidate.papercut.text),
        "hits": candidate.papercut.hits,
        "cost": facts.cost,
        "evidence": facts.evidence,
        "same_as": facts.repeat.same_as or None,
        "rule": _rule_as_json(facts.repeat.rule),
        "opposite_rule": _rule_as_json(facts.repeat.opposite_rule),
    }


def _rule_as_json(rule: QuotedRule | None) -> dict[str, Any] | None:
    return {"file": rule.file, "line": rule.line, "text": rule.text} if rule else None


def describe(candidate: Candidate) -> list[str]:
    """Return a line that sums up the candidate, then what it repeats, and then the start of its evidence."""
    papercut = candidate.papercut
    summary = shorten(fields.summary(papercut.text), _SUMMARY_WIDTH)
    return [
        f"{papercut.id} ({count(papercut.hits, 'hit')}): {summary}",
        *_repeat_lines(candidate.facts.repeat),
        *_evidence_lines(candidate, _SOURCES_IN_LIST),
    ]


def describe_in_full(candidate: Candidate, repeat: Repeat, repeated_text: str, paint: Paint) -> list[str]:
    """Return a candidate's hits and cost, its lesson, its paths, the start of its evidence, and what it repeats.

    `repeated_text` is the text of the papercut that `repeat` names, or "" if it names no papercut.
    """
    papercut = candidate.papercut
    cost = count(candidate.facts.cost, "tool call")
    lines = [f"{paint(papercut.id, 'bold')}: {count(papercut.hits, 'hit')}, which cost as much as {cost}", ""]
    lesson = mined_block.without_mined_parts(papercut.text)  # without the drafts of its checks
    lines += [textwrap.indent(safe(lesson), "  "), ""]
    if papercut.paths:
        lines.append(safe_line(f"  for {', '.join(papercut.paths)}"))
    lines += [paint(line, "dim") for line in _evidence_lines(candidate, _SOURCES_IN_FULL)]
    if (unshown := len(candidate.facts.evidence) - _SOURCES_IN_FULL) > 0:
        lines.append(paint(f"  and {unshown} more in {safe_line(papercut.file)}", "dim"))
    lines += [paint(line, "warning") for line in _repeat_lines(repeat, repeated_text)]
    return lines


def _repeat_lines(repeat: Repeat, repeated_text: str = "") -> list[str]:
    """Return one line that names what a candidate repeats or contradicts, or [] if there is no such lesson."""
    if repeat.same_as:
        line = f"offered as a hit on {repeat.same_as}"
        if repeated_text:
            line += f": {shorten(fields.summary(repeated_text), _SUMMARY_WIDTH)}"
    elif repeat.rule:
        line = f"offered as a hit on the rule at {_quote(repeat.rule)}"
    elif repeat.opposite_rule:
        line = f"the mistake may come from the rule at {_quote(repeat.opposite_rule)}"
    else:
        return []
    return [f"  {safe_line(line)}"]


def _quote(rule: QuotedRule) -> str:
    return f"{rule.place}: {shorten(rule.text, _SUMMARY_WIDTH)}"


def _evidence_lines(candidate: Candidate, limit: int) -> list[str]:
    shown = list(candidate.facts.evidence.items())[:limit]
    return [
        safe_line(f"  {source[:_SOURCE_WIDTH]}: {shorten(detail, _DETAIL_WIDTH)}") for source, detail in shown
    ]


def describe_preview(promotion: Promotion, paint: Paint) -> list[str]:
    """Return the checks that `promote` would make of a candidate without a model, or why it would make none."""
    if not promotion.checks:
        reason = safe_line(promotion.reason.rstrip("."))
        return [f"  Without a model it stays advice: {reason}."]
    lines = []
    for promoted in promotion.checks:
        check, proposal = promoted.check, promoted.proposal
        severity = paint(check.severity, "error" if check.severity.is_enforced else "warning")
        origin = promotion.reason  # how the checks were made, such as "its wording"
        lines.append(f"  Its check, from {origin}: [{check.kind}], {severity}")
        options = proposal.table[check.kind]  # the check file's table for its kind, such as `[regex]`
        for key, value in options.items():
            lines.append(safe_line(f"    {key}: {value}"))
        lines += [paint(f"  {safe_line(reason)}", "dim") for reason in _reasons_for_severity(promoted)]
        lines += render_promotion.describe_effect(promoted)
    return lines


def _reasons_for_severity(promoted: PromotedCheck) -> list[str]:
    """Return why a check was demoted. If it was not, return the tests that it passed, or that it is not enforced."""
    if promoted.check.demoted:
        return [promoted.check.demoted]
    if promoted.check.severity.is_enforced:
        return promoted.proposal.passed
    return [f'It blocks nothing, since its draft says `severity = "{promoted.check.severity}"`.']


def accepted_as_json(accepted: Accepted) -> dict[str, Any]:
    """Return the rule or the papercut that an accepted candidate was counted on, with any checks that it got."""
    lesson = accepted.lesson
    if isinstance(lesson, RuleHit):
        result = {
            "id": lesson.log_id,
            "rule": dataclasses.asdict(lesson.rule),
            "hits": lesson.rule.hits,
            "counted": lesson.added_a_hit,
        }
    else:
        result = lesson.as_json()
    if accepted.checks:
        result["checks"] = [check.file for check in accepted.checks]
    return result


def accepted_as_lines(accepted: Accepted) -> list[str]:
    """Return sentences on the rule or the papercut that an accepted candidate was counted on, and any new checks."""
    lesson = accepted.lesson
    if isinstance(lesson, RuleHit):
        rule = lesson.rule
        lines = [f"The rule at {rule.file}:{rule.line} has {count(rule.hits, 'hit')}."]
        if rule.command:
            lines.append(f"It has no check. Run `{rule.command}`.")
    else:
        lines = lesson.as_lines()
    return lines + [f"It got the mined check {check.file} ({check.severity})." for check in accepted.checks]
