"""A verdict as GitHub Actions annotations."""

from tacitlint.core.finding import Finding, Verdict
from tacitlint.render import text
from tacitlint.render.terminal import safe

_IN_DATA = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_DATA = str.maketrans(_IN_DATA)
_PROPERTY = str.maketrans(_IN_DATA | {":": "%3A", ",": "%2C"})


def report(verdict: Verdict, scope: str) -> str:
    problems = [f"::error title=tacitlint::{problem.translate(_DATA)}" for problem in verdict.problems]
    return safe("\n".join([*map(_annotation, verdict.findings), *problems, text.summary(verdict, scope)]))


def _annotation(finding: Finding) -> str:
    properties: dict[str, object] = {"file": finding.path, "line": 1 if finding.cell else finding.line}
    if finding.source and finding.line == finding.end_line and not finding.cell:
        properties |= {"col": finding.column, "endColumn": finding.end_column}
    properties["title"] = finding.check
    listed = ",".join(f"{key}={str(value).translate(_PROPERTY)}" for key, value in properties.items())
    return f"::{finding.severity} {listed}::{finding.full_message.translate(_DATA)}"
