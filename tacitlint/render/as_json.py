"""A verdict as JSON."""

from typing import Any

from tacitlint.core.finding import Finding, Verdict


def report(verdict: Verdict) -> dict[str, Any]:
    return {
        "files": verdict.files,
        "checks": verdict.checks,
        "findings": [finding(found) for found in verdict.findings],
        "waived": len(verdict.waived),
        "binary_files": verdict.binary,
        "checks_not_run": verdict.need_change,
        "problems": list(verdict.problems),
    }


def finding(found: Finding) -> dict[str, Any]:
    cell, line = found.cell or (None, found.line)
    return {
        "check": found.check,
        "severity": found.severity,
        "path": found.path,
        "line": line,
        "column": found.column,
        "end_line": line + found.end_line - found.line,
        "end_column": found.end_column,
        "cell": cell,
        "message": found.message,
        "why": found.why,
        "detail": found.detail,
        "fix": found.corrected or None,
    }
