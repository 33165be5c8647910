"""A verdict as SARIF 2.1.0."""

import hashlib
import os
import re
from collections import Counter
from typing import Any
from urllib.parse import quote

from tacitlint import __version__
from tacitlint.core.finding import Finding, Verdict

Json = dict[str, Any]


def report(verdict: Verdict) -> Json:
    rules = {finding.check: _rule(finding) for finding in verdict.findings}
    seen: Counter[str] = Counter()
    results = []
    for finding in verdict.findings:
        # No line number, so that the fingerprint outlasts edits elsewhere in the file.
        digest = hashlib.sha256(ascii((finding.check, finding.path, finding.identity)).encode()).hexdigest()[
            :32
        ]
        seen[digest] += 1
        results.append(
            _result(finding) | {"partialFingerprints": {"tacitlint/v1": f"{digest}:{seen[digest]}"}}
        )
    notifications = [{"level": "error", "message": _message(problem)} for problem in verdict.problems]
    run = {
        "tool": {"driver": {"name": "tacitlint", "version": __version__, "rules": list(rules.values())}},
        "invocations": [
            {"executionSuccessful": not verdict.problems, "toolExecutionNotifications": notifications}
        ],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _message(text: str) -> Json:
    """In a SARIF message, `[text](target)` is a link."""
    return {"text": re.sub(r"\[([^][]*)\](?=\()", r"\\[\1\\]", text)}


def _rule(finding: Finding) -> Json:
    return {
        "id": finding.check,
        "shortDescription": _message(finding.message),
        "fullDescription": _message(finding.why or finding.message),
    }


def _result(finding: Finding) -> Json:
    region = {"startLine": finding.line}
    if finding.source:
        region |= {
            "startColumn": finding.column,
            "endLine": finding.end_line,
            "endColumn": finding.end_column,
        }
    location = {
        "artifactLocation": {"uri": quote(os.fsencode(finding.path)), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": 1} if finding.cell else region,
    }
    return {
        "ruleId": finding.check,
        "level": finding.severity,
        "message": _message(finding.full_message),
        "locations": [{"physicalLocation": location}],
    }
