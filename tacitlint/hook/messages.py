"""Findings worded for the agent, so that it gets it right at the next try."""

from __future__ import annotations

from collections.abc import Sequence

from tacitlint.agents.answer import Answer
from tacitlint.core.finding import Finding, Verdict
from tacitlint.lint.check import Check, CheckSet
from tacitlint.render import text
from tacitlint.render.terminal import count, safe_line, shorten

_SHOWN = 10
_STAND_INS = ("echo ", "fine()")  # good examples in drafted checks whose lesson names no alternative


def tell(answer: Answer, verdict: Verdict, checks: CheckSet, next_step: str) -> None:
    """Add a verdict to the answer: errors refuse the call, `ask` goes to the user, and warnings inform."""
    answer.report(verdict.problems)
    if errors := [finding for finding in verdict.findings if finding.blocks]:
        heading = f"tacitlint refused this: {count(len(errors), 'new finding')} of this project's checks."
        answer.refusals.append(f"{heading}\n\n{describe(errors, checks)}\n\n{next_step}")
    for finding in {finding.check: finding for finding in verdict.findings if finding.asks}.values():
        question = f"tacitlint: ask[{finding.check}]: {safe_line(finding.message)} ({text.place(finding)})"
        answer.questions.append(question)
    if warnings := [finding for finding in verdict.findings if not (finding.blocks or finding.asks)]:
        answer.context.append(
            f"tacitlint has {count(len(warnings), 'warning')}:\n\n{describe(warnings, checks)}"
        )


def describe(findings: Sequence[Finding], checks: CheckSet) -> str:
    good = {check.id: _hint(check) for check in checks.checks}
    shown = [
        text.finding(finding, notes=(("passes", shorten(good.pop(finding.check, ""), 200)),))
        for finding in findings[:_SHOWN]
    ]
    return "\n\n".join(shown + [f"And {len(findings) - _SHOWN} more."] * (len(findings) > _SHOWN))


def _hint(check: Check) -> str:
    """Return a good example that shows what to write instead, or ""."""
    if check.spec.get("fix") is not None:  # the corrected line says more
        return ""
    texts = [example for example in check.good if isinstance(example, str)]
    return next((text for text in texts if not text.startswith(_STAND_INS)), "")
