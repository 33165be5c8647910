"""A review as diagnostics."""

from lsprotocol import types

from tacitlint.core.finding import Finding
from tacitlint.gates.editor import Review
from tacitlint.render.terminal import safe
from tacitlint.servers.lsp.positions import Positions

_SOURCE = "tacitlint"


def of_review(review: Review, positions: Positions) -> list[types.Diagnostic]:
    """Return a diagnostic for each problem, on the first line, and one for each finding."""
    problems = [
        types.Diagnostic(
            positions.first_line(), safe(problem), severity=types.DiagnosticSeverity.Warning, source=_SOURCE
        )
        for problem in review.problems
    ]
    old = set(review.old)
    return problems + [of_finding(finding, positions, is_old=finding in old) for finding in review.findings]


def of_finding(finding: Finding, positions: Positions, is_old: bool) -> types.Diagnostic:
    if is_old:
        severity = types.DiagnosticSeverity.Hint
    elif finding.blocks:
        severity = types.DiagnosticSeverity.Error
    else:
        severity = types.DiagnosticSeverity.Warning
    message = finding._replace(why="").full_message  # only the hover shows why the check exists
    return types.Diagnostic(
        positions.range_of(finding), safe(message), severity=severity, code=finding.check, source=_SOURCE
    )
