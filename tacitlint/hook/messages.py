"""Turn findings into messages that help the agent to pass on its next try."""

from collections.abc import Sequence

from tacitlint.agents.answer import Answer
from tacitlint.core.finding import Finding, Verdict
from tacitlint.lint.check import COMMAND, Check, CheckSet
from tacitlint.lint.placeholders import is_placeholder
from tacitlint.render import text
from tacitlint.render.terminal import count, safe_line, shorten

STOP_REFUSAL = "tacitlint found "  # how each refusal of the Stop gate starts

_MAX_FINDINGS = 10
_MAX_EXAMPLE_LENGTH = 200


def add_verdict(answer: Answer, verdict: Verdict, checks: CheckSet, next_step: str) -> None:
    """Add a verdict to the answer.

    Errors refuse the call, `ask` findings become questions for the user, and warnings go into the agent's
    context. Reminders are left to `advice.reminders`. `next_step` is the text that ends a refusal.
    """
    answer.add_problems(verdict.problems)
    errors = [finding for finding in verdict.findings if finding.blocks]
    if errors:
        heading = f"tacitlint refused this: {count(len(errors), 'new finding')} of this project's checks."
        answer.refusals.append(f"{heading}\n\n{describe(errors, checks)}\n\n{next_step}")

    # Ask only once for each check, however many findings it has.
    question_by_check = {finding.check: _question(finding) for finding in verdict.findings if finding.asks}
    answer.questions += question_by_check.values()

    warnings = [
        finding for finding in verdict.findings if not (finding.blocks or finding.asks or finding.reminds)
    ]
    if warnings:
        heading = f"tacitlint has {count(len(warnings), 'warning')}:"
        answer.context.append(f"{heading}\n\n{describe(warnings, checks)}")


def describe(findings: Sequence[Finding], checks: CheckSet) -> str:
    """Return up to `_MAX_FINDINGS` findings as text. Each check's first finding shows an example that passes."""
    examples_to_show = {check.id: _good_example(check) for check in checks.checks}
    paragraphs = []
    for finding in findings[:_MAX_FINDINGS]:
        example = shorten(examples_to_show.pop(finding.check, ""), _MAX_EXAMPLE_LENGTH)
        example_note = ("passes", example)  # shown as "passes: <example>", unless the example is empty
        paragraphs.append(text.format_finding(finding, notes=(example_note,)))
    if len(findings) > _MAX_FINDINGS:
        paragraphs.append(f"And {len(findings) - _MAX_FINDINGS} more.")
    return "\n\n".join(paragraphs)


def _question(finding: Finding) -> str:
    return f"tacitlint: ask[{finding.check}]: {safe_line(finding.message)} ({text.place(finding)})"


def _good_example(check: Check) -> str:
    """Return a good example that shows what to write instead, or ""."""
    if check.has_fix:  # the finding already shows the corrected line, which is more useful
        return ""
    # Skip an example that is a table of several files, and a dummy such as `true`, which teaches nothing.
    for example in check.good:
        if isinstance(example, str) and not is_placeholder(example, is_command=check.judges == COMMAND):
            return example
    return ""
