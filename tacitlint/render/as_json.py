"""A verdict as JSON."""

from typing import Any

from tacitlint.core.finding import Finding, Verdict


def report(verdict: Verdict) -> dict[str, Any]:
    return {
        "files": verdict.file_count,
        "messages": verdict.message_count,
        "checks": verdict.check_count,
        "findings": [_finding_as_json(finding) for finding in verdict.findings],
        "waived": len(verdict.waived),
        "binary_files": verdict.binary_files,
        "checks_not_run": verdict.checks_not_run,
        "problems": list(verdict.problems),
    }


def _finding_as_json(finding: Finding) -> dict[str, Any]:
    """Return a finding's fields. In a notebook, lines count from the start of the cell."""
    if finding.cell:
        cell, line = finding.cell
    else:
        cell, line = None, finding.line
    further_lines = finding.end_line - finding.line
    return {
        "check": finding.check,
        "severity": finding.severity,
        "path": finding.path,
        "line": line,
        "column": finding.column,
        "end_line": line + further_lines,
        "end_column": finding.end_column,
        "cell": cell,
        "commit": finding.commit or None,  # the commit whose message has the finding
        "message": finding.message,
        "why": finding.why,
        "detail": finding.detail,
        "fix": finding.corrected or None,  # the line as it would read once fixed
    }
