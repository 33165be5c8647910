"""Findings and verdicts as text, for a person or an agent."""

import unicodedata
from collections.abc import Sequence

from tacitlint.core.commit_message import short_id
from tacitlint.core.finding import Finding, Verdict
from tacitlint.render.terminal import Paint, count, plain, safe, safe_line

_CONTEXT_CHARACTERS = 100  # how much of a long line is shown on each side of the match's start
_TAB = "    "


def report(verdict: Verdict, scope: str, paint: Paint = plain) -> str:
    """Return every finding, followed by the `summary`."""
    paragraphs = [format_finding(finding, paint) for finding in verdict.findings]
    paragraphs.append(summary(verdict, scope, paint))
    return "\n\n".join(paragraphs)


def place(finding: Finding) -> str:
    """Return where a finding is, such as "src/a.py:3:1"."""
    path = safe_line(finding.path)
    if finding.cell:
        cell, line = finding.cell
        return f"{path}:cell {cell}:{line}:{finding.column}"
    if finding.commit:
        return f"the message of commit {short_id(finding.commit)}"
    if finding.commit == "":  # the commit is yet to be made
        return "the commit's message"
    if not path:  # apart from commit messages, only a shell command has no path
        return "the command"
    return f"{path}:{finding.line}:{finding.column}"


def format_finding(finding: Finding, paint: Paint = plain, notes: Sequence[tuple[str, str]] = ()) -> str:
    """Return one finding in the layout below. `notes` are further pairs of a label and a text.

    error[no-print]: Log, do not print.
     --> a.py:3:1
      |
    3 | print(x)
      | ^^^^^^^^
      = why: Output is lost in production.
    """
    line_number = finding.line
    if finding.cell:  # in a notebook, show the line within the cell
        _, line_number = finding.cell
    margin = " " * len(str(line_number))
    title = paint(f"{finding.severity}[{finding.check}]", finding.severity)
    lines = [
        title + paint(f": {safe_line(finding.message)}", "bold"),
        f"{margin}{paint('-->', 'frame')} {place(finding)}",
    ]
    if not finding.is_about_whole_file:
        excerpt, underline = _excerpt_and_underline(finding)
        bar = paint("|", "frame")
        lines += [
            f"{margin} {bar}",
            f"{paint(str(line_number), 'frame')} {bar} {excerpt}",
            f"{margin} {bar} {paint(underline, finding.severity)}",
        ]
    for label, note in [("here", finding.detail), ("why", finding.why), ("fix", finding.corrected), *notes]:
        if note:
            lines.append(f"{margin} {paint('=', 'frame')} {label}: {safe_line(note)}")
    return "\n".join(lines)


def _excerpt_and_underline(finding: Finding) -> tuple[str, str]:
    """Return the line on which a finding starts, cut if it is long, and the carets that go under the matched code."""
    # The starts and ends are indexes into `line_text`. They count from 0, whereas a finding's columns count from 1.
    match_start = finding.column - 1
    shown_start = max(match_start - _CONTEXT_CHARACTERS, 0)
    shown_end = match_start + _CONTEXT_CHARACTERS
    if finding.end_line == finding.line:
        match_end = min(finding.end_column - 1, shown_end)
    else:  # the match goes on past this line
        match_end = min(len(finding.line_text), shown_end)

    def visible(start: int, end: int) -> str:
        return safe(finding.line_text[start:end]).replace("\t", _TAB)

    before = visible(shown_start, match_start)
    match = visible(match_start, match_end)
    after = visible(match_end, shown_end)
    if shown_start > 0:
        before = "…" + before
    if shown_end < len(finding.line_text):
        after += "…"
    underline = " " * _display_width(before) + "^" * max(_display_width(match), 1)
    return before + match + after, underline


def _display_width(text: str) -> int:
    """Return how many columns a text takes on a terminal."""
    width = 0
    for character in text:
        if unicodedata.combining(character):  # such as an accent, which is drawn on the character before it
            continue
        is_wide = unicodedata.east_asian_width(character) in ("W", "F")  # "wide" or "fullwidth", as 中 is
        width += 2 if is_wide else 1
    return width


def summary(verdict: Verdict, scope: str, paint: Paint = plain) -> str:
    """Return a line that says what was found, what ran, and what did not.

    `scope` is a phrase that says which findings were counted, such as "new in the index". It is "" if whole
    files were checked.
    """
    headline = _count_findings(verdict)
    if scope:
        headline += f" {safe_line(scope)}"
    ran = f"Ran {count(verdict.check_count, 'check')} on {_count_subjects(verdict)}."
    return " ".join([paint(f"{headline}.", _headline_style(verdict)), ran, *_remarks(verdict)])


def _count_subjects(verdict: Verdict) -> str:
    """Return a phrase such as "2 files and 1 commit message"."""
    files, messages = count(verdict.file_count, "file"), count(verdict.message_count, "commit message")
    if not verdict.message_count:
        return files
    return f"{files} and {messages}" if verdict.file_count else messages


def _count_findings(verdict: Verdict) -> str:
    """Return a phrase such as "Found 1 error and 2 warnings"."""
    if not verdict.findings:
        return "No findings"
    errors = sum(finding.blocks for finding in verdict.findings)
    reminders = sum(finding.reminds for finding in verdict.findings)
    warnings = len(verdict.findings) - errors - reminders
    counts = []
    if errors:
        counts.append(count(errors, "error"))
    if warnings:
        counts.append(count(warnings, "warning"))
    if reminders:
        counts.append(count(reminders, "reminder"))
    return f"Found {' and '.join(counts)}"


def _headline_style(verdict: Verdict) -> str:
    if verdict.blocks or verdict.problems:
        return "error"
    return "warning" if verdict.findings else "good"


def _remarks(verdict: Verdict) -> list[str]:
    """Return the summary's extra sentences: what can be fixed, and what was waived or not checked."""
    remarks = []
    # `--fix` never rewrites a notebook, so a finding in a cell is not fixable.
    fixable = [finding for finding in verdict.findings if finding.edit and not finding.cell]
    if fixable:
        remarks.append(f"`check --fix` can fix {count(len(fixable), 'finding')}.")
    if verdict.waived:
        remarks.append(f"{count(len(verdict.waived), 'finding')} waived.")
    if verdict.binary_files:
        remarks.append(f"{count(verdict.binary_files, 'binary file')} skipped.")
    if verdict.checks_not_run:
        not_run = count(verdict.checks_not_run, "check")
        remarks.append(f"{not_run} did not run, for lack of a change or command to judge.")
    if verdict.problems:
        remarks.append(f"Incomplete: {count(len(verdict.problems), 'problem')}.")
    return remarks
