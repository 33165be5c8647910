"""Findings worded for the agent, so that it gets it right at the next try."""

from __future__ import annotations

from tacitlint.agent.answer import Answer
from tacitlint.core.finding import Finding, Verdict
from tacitlint.lint.check import CheckSet
from tacitlint.render import text
from tacitlint.render.terminal import count, shorten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_SHOWN = 10


def tell(answer: Answer, verdict: Verdict, checks: CheckSet, next_step: str) -> None:
    """Errors refuse the call. Warnings only inform."""
    answer.report(verdict.problems)
    if errors := [finding for finding in verdict.findings if finding.blocks]:
        heading = f"tacitlint refused this: {count(len(errors), 'new finding')} of this project's checks."
        answer.refusals.append(f"{heading}\n\n{describe(errors, checks)}\n\n{next_step}")
    if warnings := [finding for finding in verdict.findings if not finding.blocks]:
        answer.context.append(
            f"tacitlint has {count(len(warnings), 'warning')}:\n\n{describe(warnings, checks)}"
        )


def describe(findings: Sequence[Finding], checks: CheckSet) -> str:
    good = {
        check.id: next((own for own in check.good if isinstance(own, str)), "")
        for check in checks.checks
        if check.spec.get("fix") is None  # the corrected line says more
    }
    shown = [
        text.finding(finding, notes=(("passes", shorten(good.pop(finding.check, ""), 200)),))
        for finding in findings[:_SHOWN]
    ]
    return "\n\n".join(shown + [f"And {len(findings) - _SHOWN} more."] * (len(findings) > _SHOWN))
