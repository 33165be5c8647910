"""A verdict as GitHub Actions annotations."""

from tacitlint.core.finding import Finding, Verdict
from tacitlint.render import text
from tacitlint.render.terminal import safe

_MESSAGE_ESCAPES = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | {":": "%3A", ",": "%2C"}


def report(verdict: Verdict, scope: str) -> str:
    """Return an annotation for each finding and each problem, followed by the summary.

    `scope` is the summary's phrase for which findings were counted, such as "new in the index".
    """
    lines = [_annotate_finding(finding) for finding in verdict.findings]
    lines += [_annotation("error", {"title": "tacitlint"}, problem) for problem in verdict.problems]
    lines.append(text.summary(verdict, scope))
    return safe("\n".join(lines))


def _annotate_finding(finding: Finding) -> str:
    properties: dict[str, object] = {"file": finding.path, "line": finding.line}
    if finding.cell:
        # Line numbers in a notebook's cell are not lines of the file. The message names the cell.
        properties["line"] = 1
    elif not finding.is_about_whole_file and finding.line == finding.end_line:
        # GitHub takes columns only within one line.
        properties["col"] = finding.column
        properties["endColumn"] = finding.end_column
    properties["title"] = finding.check
    return _annotation(finding.severity, properties, finding.full_message)


def _annotation(level: str, properties: dict[str, object], message: str) -> str:
    """Return a line such as `::error file=a.py,line=3::Log, do not print.`"""
    pairs = [f"{name}={_escape(str(value), _PROPERTY_ESCAPES)}" for name, value in properties.items()]
    return f"::{level} {','.join(pairs)}::{_escape(message, _MESSAGE_ESCAPES)}"


def _escape(value: str, escapes: dict[str, str]) -> str:
    return value.translate(str.maketrans(escapes))
