"""A verdict as SARIF 2.1.0."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from tacitlint import __version__
from tacitlint.core.finding import Finding, Verdict

Json = dict[str, Any]

_DIGEST_LENGTH = 32
_LINK_TEXT = r"\[(?P<text>[^][]*)\](?=\()"  # the `[text]` of `[text](target)`


def report(verdict: Verdict) -> Json:
    rules = {finding.check: _rule(finding) for finding in verdict.findings}
    notifications = [{"level": "error", "message": _message(problem)} for problem in verdict.problems]
    invocation = {"executionSuccessful": not verdict.problems, "toolExecutionNotifications": notifications}
    run = {
        "tool": {"driver": {"name": "tacitlint", "version": __version__, "rules": list(rules.values())}},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": _results(verdict.findings),
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _rule(finding: Finding) -> Json:
    return {
        "id": finding.check,
        "shortDescription": _message(finding.message),
        "fullDescription": _message(finding.why or finding.message),
    }


def _results(findings: Sequence[Finding]) -> list[Json]:
    """Return a result for each finding. Identical findings are numbered, to keep their fingerprints apart."""
    occurrences: Counter[str] = Counter()
    results = []
    for finding in findings:
        digest = _digest(finding)
        occurrences[digest] += 1
        results.append(_result(finding, fingerprint=f"{digest}:{occurrences[digest]}"))
    return results


def _digest(finding: Finding) -> str:
    """Return a hash of a finding. It leaves out the line number, so edits elsewhere in the file do not change it."""
    # `finding.identity` is the matched code without its layout. `ascii` makes any text safe to encode.
    identity = ascii((finding.check, finding.path, finding.identity))
    return hashlib.sha256(identity.encode()).hexdigest()[:_DIGEST_LENGTH]


def _result(finding: Finding, fingerprint: str) -> Json:
    location = {
        "artifactLocation": {"uri": quote(os.fsencode(finding.path)), "uriBaseId": "%SRCROOT%"},
        "region": _region(finding),
    }
    return {
        "ruleId": finding.check,
        "level": finding.severity,
        "message": _message(finding.full_message),
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"tacitlint/v1": fingerprint},
    }


def _region(finding: Finding) -> Json:
    # Line numbers in a notebook's cell are not lines of the file. The message names the cell.
    if finding.cell:
        return {"startLine": 1}
    if finding.is_about_whole_file:  # it has no columns
        return {"startLine": finding.line}
    return {
        "startLine": finding.line,
        "startColumn": finding.column,
        "endLine": finding.end_line,
        "endColumn": finding.end_column,
    }


def _message(text: str) -> Json:
    """Return a SARIF message. SARIF reads `[text](target)` as a link, so brackets as in `f[0](x)` are escaped."""
    return {"text": re.sub(_LINK_TEXT, r"\\[\g<text>\\]", text)}
