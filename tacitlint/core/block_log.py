"""The local record of what each gate blocked, warned of, and found waived. It never leaves the machine."""

import re
import time
from contextlib import suppress
from typing import NamedTuple

from tacitlint.core import files, home, jsonl, redact
from tacitlint.core.errors import UserError
from tacitlint.core.finding import Finding, Verdict
from tacitlint.core.project import Project

BLOCKED = "blocked"
WARNED = "warned"
WAIVED = "waived"

_LOG_FILE = "blocks.jsonl"
_LAST_BLOCK_FOLDER = "last-block"
_MAX_KEPT_CHARACTERS = 200_000


class Entry(NamedTuple):
    """One finding at one gate."""

    gate: str
    check: str
    outcome: str  # BLOCKED, WARNED or WAIVED
    case: str  # a hash of the check, the path and the code, so one finding has the same `case` at every gate


class LastBlock(NamedTuple):
    """Where a check last blocked. A command has the path ""."""

    path: str
    line: int
    end_line: int
    text: str  # the whole file or command, redacted


def record(project: Project, gate: str, verdict: Verdict, text: str | None = None) -> None:
    """Log the verdict of a gate: "write", "command", "stop", "commit" or "push".

    For each check that blocked, also keep the blocked text, for `last_block`. `text` is the command, or the
    file's text if that is not on disk yet. Errors are ignored, since neither a full disk nor a file of a
    newer format may keep the gate from refusing.
    """
    with suppress(OSError, UserError):
        _append_entries(project, gate, verdict)
        for finding in _first_block_of_each_check(verdict):
            _store_last_block(project, finding, text)


def entries(project: Project) -> list[Entry]:
    """Return the whole log, oldest first, without any line that lacks a field of `Entry`."""
    records = jsonl.read(project.personal_path(_LOG_FILE), types=Entry.__annotations__)
    return [Entry(fields["gate"], fields["check"], fields["outcome"], fields["case"]) for fields in records]


def last_block(project: Project, check_id: str) -> LastBlock | None:
    """Return where a check last blocked, if it ever has."""
    path = project.personal_path(_LAST_BLOCK_FOLDER, check_id)
    fields = next(jsonl.read(path, types=LastBlock.__annotations__), None)  # the file holds one record
    if fields is None:
        return None
    text = _without_secrets(fields["path"], fields["text"])  # an earlier release stored it unredacted
    return LastBlock(fields["path"], fields["line"], fields["end_line"], text)


def _append_entries(project: Project, gate: str, verdict: Verdict) -> None:
    new_entries = []
    for finding in verdict.findings:
        outcome = BLOCKED if finding.blocks else WARNED
        new_entries.append(Entry(gate, finding.check, outcome, case_of(finding)))
    for finding in verdict.waived:
        new_entries.append(Entry(gate, finding.check, WAIVED, case_of(finding)))
    records = [{"time": int(time.time()), **entry._asdict()} for entry in new_entries]
    jsonl.append(project.personal_path(_LOG_FILE), *records, mode=files.PRIVATE)


def case_of(finding: Finding) -> str:
    """Return a checksum of a finding's check, path and matched code. Moving the code does not change it."""
    return home.checksum(ascii((finding.check, finding.path, finding.identity)))


def _first_block_of_each_check(verdict: Verdict) -> list[Finding]:
    by_check: dict[str, Finding] = {}
    for finding in verdict.findings:
        if finding.blocks:
            by_check.setdefault(finding.check, finding)
    return list(by_check.values())


def _store_last_block(project: Project, finding: Finding, text: str | None) -> None:
    """Keep the text that a check blocked, which the `demote` command makes into an example.

    With no `text`, the file is read from disk. If it is missing or empty, only the finding's line is kept.
    """
    text = text or files.read_source(f"{project.root}/{finding.path}") or finding.line_text
    kept_text = _without_secrets(finding.path, text[:_MAX_KEPT_CHARACTERS])
    block = LastBlock(finding.path, finding.line, finding.end_line, kept_text)
    jsonl.replace(project.personal_path(_LAST_BLOCK_FOLDER, finding.check), [block._asdict()], durable=False)


def _without_secrets(path: str, text: str) -> str:
    """Return a blocked file's or command's text, redacted. It is all masked if it holds a file of secrets."""
    if path:
        holds_secret_file = redact.names_secret_file(path)
    else:  # a command. `echo A=b >> .env` holds some of the file, but `cat .env` does not
        may_write = re.search("[=<>|]", text) is not None
        holds_secret_file = may_write and redact.names_secret_file(text)
    return redact.MASK if holds_secret_file else redact.redact(text, keep_quotes=True)
