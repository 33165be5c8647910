"""Group what linters reported by the rule's id.

These lessons have no check, since the linter is one already. They remind the agent of a rule while it writes code.
"""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tacitlint.learn.failures.recurrence import Occurrence, Recurrence, quoted
from tacitlint.learn.observing.lint_reports import FORMAT, LintReport
from tacitlint.learn.observing.sessions import ObservedSession, Step
from tacitlint.learn.proposed_lesson import ProposedLesson

_CALLS_TO_CORRECT = 2  # an edit, and another run of the linter
_FORMATTING_RULES = {FORMAT, "gci", "gofmt", "gofumpt", "goimports", "golines", "prettier/prettier"}


class _Breach(NamedTuple):
    session: ObservedSession
    report: LintReport


def recurrences(sessions: Sequence[ObservedSession]) -> Iterator[Recurrence]:
    """Yield a lesson for each lint rule that the agent's code broke. All formatting rules count as one."""
    by_rule = defaultdict(list)
    for session in sessions:
        for report in _reports_on_edited_files(session):
            rule = FORMAT if report.rule in _FORMATTING_RULES else report.rule
            by_rule[rule].append(_Breach(session, report))

    for rule, breaches in by_rule.items():
        occurrences = [
            Occurrence(session, f"{posixpath.basename(report.path)}: {report.message}", _CALLS_TO_CORRECT)
            for session, report in breaches
        ]
        yield Recurrence(_lesson(rule, [breach.report for breach in breaches]), occurrences)


def _reports_on_edited_files(session: ObservedSession) -> list[LintReport]:
    """Return the lint reports that the session is to blame for, at most one per rule for each run of a linter.

    A linter also repeats old findings. So a report counts only if the session edited the file before the run, and
    either the run failed or the session edited the file again afterwards.
    """
    reports = {}
    for index, step in enumerate(session.steps):
        if not step.lint_reports:
            continue
        earlier, later = session.steps[:index], session.steps[index + 1 :]
        for report in step.lint_reports:
            if _has_edit_of(earlier, report.path) and (step.has_failed or _has_edit_of(later, report.path)):
                reports[report.rule, index] = report
    return list(reports.values())


def _has_edit_of(steps: Sequence[Step], reported_path: str) -> bool:
    """True if a step edits the file. The linter's path may be absolute, or relative to another folder."""
    # With a leading "/" on both paths, only whole names match: "/a.py" ends "/src/a.py", but not "/data.py".
    reported = "/" + posixpath.normpath(reported_path).lstrip("./")
    paths = ("/" + step.path.lstrip("./") for step in steps if step.is_edit)
    return any(path.endswith(reported) or reported.endswith(path) for path in paths)


def _lesson(rule: str, reports: Sequence[LintReport]) -> ProposedLesson:
    """Return the lesson for a rule. It quotes the most frequent message, and is scoped to the reported file types."""
    if rule == FORMAT:
        text = "Run the formatter on the files that you edit, before the linter and before a commit."
    else:
        ((message, _times),) = Counter(report.message for report in reports).most_common(1)
        text = f"Write code that passes the lint rule `{rule}`. It keeps reporting {quoted(message)}."
    suffixes = sorted({posixpath.splitext(report.path)[1] for report in reports})
    paths = tuple(f"**/*{suffix}" for suffix in suffixes)
    return ProposedLesson(text, subject=rule, key=f"lint rule {rule}", paths=paths)
