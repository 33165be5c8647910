"""The local record of what each gate refused and what was waived. It never leaves the machine."""

from __future__ import annotations

import time
from typing import Any

from tacitlint.core import files, home, jsonl
from tacitlint.core.finding import Verdict
from tacitlint.core.project import Project

BLOCKED, WARNED, WAIVED = "blocked", "warned", "waived"

_MAX_KEPT_TEXT = 200_000


def record(project: Project, gate: str, verdict: Verdict, text: str | None = None) -> None:
    """`text` is the file or command that was judged, where that is not on disk."""
    cases = [(own, BLOCKED if own.blocks else WARNED) for own in verdict.findings]
    cases += [(own, WAIVED) for own in verdict.waived]
    entries = [
        {
            "time": int(time.time()),
            "gate": gate,
            "check": finding.check,
            "outcome": outcome,
            "case": home.key(ascii((finding.check, finding.path, finding.identity))),
        }
        for finding, outcome in cases
    ]
    try:
        jsonl.append(project.personal("blocks.jsonl"), *entries, mode=0o600)
        for finding in {own.check: own for own in reversed(verdict.findings) if own.blocks}.values():
            judged = text or files.read_source(f"{project.root}/{finding.path}") or finding.source
            last = {"path": finding.path, "line": finding.line, "end_line": finding.end_line}
            data = jsonl.line(last | {"text": judged[:_MAX_KEPT_TEXT]}).encode("utf-8", "replace")
            files.write_bytes(project.personal("last-block", finding.check), data, mode=0o600, durable=False)
    except OSError:
        pass  # a full disk must not cost the refusal


def read(project: Project) -> list[dict[str, Any]]:
    return list(jsonl.read(project.personal("blocks.jsonl")))


def last(project: Project, check: str) -> dict[str, Any] | None:
    """Where a check last blocked, with the text, for `demote`."""
    return next(jsonl.read(project.personal("last-block", check)), None)
