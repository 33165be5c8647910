"""A verdict as GitHub Actions annotations."""

from tacitlint.core.finding import Finding, Verdict
from tacitlint.render import text
from tacitlint.render.terminal import safe

# GitHub shows this many errors of a step, and as many warnings. Its log has them all.
_MAX_SHOWN_PER_LEVEL = 10
_MESSAGE_ESCAPES = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | {":": "%3A", ",": "%2C"}


def report(verdict: Verdict, scope: str) -> str:
    """Return an annotation for each problem and each finding, followed by the summary.

    A problem is something that could not be checked. `scope` is the summary's phrase for which findings were
    counted, such as "new in the index".
    """
    # Problems come first, so that findings do not crowd them out of the annotations that GitHub shows.
    lines = [_annotation("error", {"title": "tacitlint"}, problem) for problem in verdict.problems]
    lines += [_annotate_finding(finding) for finding in verdict.findings]
    if _has_more_than_is_shown(verdict):
        limit = f"GitHub annotates only {_MAX_SHOWN_PER_LEVEL} errors and {_MAX_SHOWN_PER_LEVEL} warnings."
        lines.append(_annotation("notice", {"title": "tacitlint"}, f"{limit} The job's log has them all."))
    lines.append(text.summary(verdict, scope))
    return safe("\n".join(lines))


def _has_more_than_is_shown(verdict: Verdict) -> bool:
    blocking_findings = sum(finding.blocks for finding in verdict.findings)
    errors = blocking_findings + len(verdict.problems)
    warnings = len(verdict.findings) - blocking_findings
    return max(errors, warnings) > _MAX_SHOWN_PER_LEVEL


def _annotate_finding(finding: Finding) -> str:
    properties = _location(finding) | {"title": finding.check}
    # The job's log does not show the properties, so the message repeats the place and the check.
    message = f"{text.place(finding)}: [{finding.check}] {finding.full_message}"
    return _annotation("notice" if finding.reminds else finding.severity, properties, message)


def _location(finding: Finding) -> dict[str, object]:
    """Return the properties that tell GitHub where to show a finding."""
    if finding.commit is not None:  # the finding is in a commit's message, not in a file
        return {}
    if finding.cell:
        # Line numbers in a notebook's cell are not lines of the file. The annotation's text names the cell.
        return {"file": finding.path, "line": 1}
    location: dict[str, object] = {"file": finding.path, "line": finding.line}
    # GitHub takes columns only within one line.
    if not finding.is_about_whole_file and finding.line == finding.end_line:
        location |= {"col": finding.column, "endColumn": finding.end_column}
    return location


def _annotation(level: str, properties: dict[str, object], message: str) -> str:
    """Return a line such as `::error file=a.py,line=3::Log, do not print.`"""
    pairs = [f"{name}={_escape(str(value), _PROPERTY_ESCAPES)}" for name, value in properties.items()]
    return f"::{level} {','.join(pairs)}::{_escape(message, _MESSAGE_ESCAPES)}"


def _escape(value: str, escapes: dict[str, str]) -> str:
    return value.translate(str.maketrans(escapes))
