"""A verdict as SARIF 2.1.0, within the limits of GitHub code scanning."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from tacitlint import __version__
from tacitlint.core.finding import Finding, Verdict
from tacitlint.render.terminal import shorten

Json = dict[str, Any]

_MAX_RESULTS = 25_000  # GitHub rejects a file with more
_MAX_RESULTS_SHOWN = 5000  # GitHub keeps this many, the most severe first
_MAX_DESCRIPTION_LENGTH = 1024
_DIGEST_LENGTH = 32
_MESSAGE_FILE = "COMMIT_EDITMSG"  # stands for a commit's message: GitHub requires each result to name a file
_LINK_TEXT = r"\[(?P<text>[^][]*)\](?=\()"  # the `[text]` of `[text](target)`


def report(verdict: Verdict) -> Json:
    """Return the SARIF log. In SARIF's terms a check is a rule, a finding a result, and a problem a notification."""
    rules = {finding.check: _rule(finding) for finding in verdict.findings}
    notifications = [{"level": "error", "message": _message(problem)} for problem in verdict.problems]
    if notice := size_notice(verdict):
        notifications.append({"level": "warning", "message": _message(notice)})
    invocation = {"executionSuccessful": not verdict.problems, "toolExecutionNotifications": notifications}
    run = {
        "tool": {"driver": {"name": "tacitlint", "version": __version__, "rules": list(rules.values())}},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": _results(_within_limit(verdict.findings)),
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def size_notice(verdict: Verdict) -> str:
    """Return a sentence on the findings that the report or GitHub leaves out, or "" if there are none."""
    total = len(verdict.findings)
    if total <= _MAX_RESULTS_SHOWN:
        return ""
    notice = f"GitHub code scanning shows only {_MAX_RESULTS_SHOWN:,} of these {total:,} findings."
    if total > _MAX_RESULTS:
        notice += f" It accepts {_MAX_RESULTS:,}, so this SARIF leaves out {total - _MAX_RESULTS:,}."
    return f"{notice} `--format json` has them all."


def _within_limit(findings: Sequence[Finding]) -> Sequence[Finding]:
    """Return as many findings as GitHub accepts. If there are more, warnings are dropped before errors."""
    if len(findings) <= _MAX_RESULTS:
        return findings
    errors_first = sorted(findings, key=lambda finding: not finding.blocks)
    return errors_first[:_MAX_RESULTS]


def _rule(finding: Finding) -> Json:
    """Return the SARIF rule for a finding's check. Long descriptions are cut, but `help` has the whole text."""
    return {
        "id": finding.check,
        "shortDescription": _description(finding.message),
        "fullDescription": _description(finding.why or finding.message),
        "help": _message(f"{finding.message}\n\n{finding.why}".strip()),
    }


def _description(text: str) -> Json:
    """Return a SARIF message, cut to the length that GitHub allows a description."""
    return {"text": shorten(_message(text)["text"], _MAX_DESCRIPTION_LENGTH)}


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
    path, message = finding.path, finding.full_message
    # A finding in a commit's message has no path. Only a gate judges a commit with no id yet, and it writes no SARIF.
    if finding.commit:
        path, message = _MESSAGE_FILE, f"{message}\nIn the message of commit {finding.commit}."
    location = {
        "artifactLocation": {"uri": quote(os.fsencode(path)), "uriBaseId": "%SRCROOT%"},
        "region": _region(finding),
    }
    return {
        "ruleId": finding.check,
        "level": "note" if finding.reminds else finding.severity,
        "message": _message(message),
        "locations": [{"physicalLocation": location}],
        # GitHub reads only `primaryLocationLineHash`. The other key is for other readers of SARIF.
        "partialFingerprints": {"tacitlint/v1": fingerprint, "primaryLocationLineHash": fingerprint},
    }


def _region(finding: Finding) -> Json:
    """Return where a finding is. GitHub requires all four numbers."""
    if finding.cell:
        # Line numbers in a notebook's cell are not lines of the file. The result's message names the cell.
        return _start_of_line(1)
    if finding.is_about_whole_file:  # it has no columns
        return _start_of_line(finding.line)
    return {
        "startLine": finding.line,
        "startColumn": finding.column,
        "endLine": finding.end_line,
        "endColumn": finding.end_column,
    }


def _start_of_line(line: int) -> Json:
    return {"startLine": line, "startColumn": 1, "endLine": line, "endColumn": 1}


def _message(text: str) -> Json:
    """Return a SARIF message. SARIF reads `[text](target)` as a link, so brackets as in `f[0](x)` are escaped."""
    return {"text": re.sub(_LINK_TEXT, r"\\[\g<text>\\]", text)}
