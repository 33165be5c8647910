"""The local record of what was blocked, warned of, waived and told as a reminder. It never leaves the machine."""

import re
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from tacitlint.core import files, home, jsonl, redact
from tacitlint.core.errors import UserError
from tacitlint.core.finding import Finding, Verdict
from tacitlint.core.project import Project

BLOCKED = "blocked"
WARNED = "warned"
WAIVED = "waived"
REMINDED = "reminded"

_LOG_FILE = "blocks.jsonl"
_LAST_BLOCK_FOLDER = "last-block"
_MAX_KEPT_CHARACTERS = 200_000


class Entry(NamedTuple):
    """One finding at one gate."""

    time: float | int  # in seconds since the epoch
    gate: str
    check: str
    outcome: str  # BLOCKED, WARNED, WAIVED or REMINDED
    case: str  # a hash of the check, the path and the code, so one finding has the same `case` at every gate


class LastBlock(NamedTuple):
    """Where a check last blocked. A command has the path ""."""

    path: str
    line: int
    end_line: int
    text: str  # the file or command, redacted, and cut if it is very long


def record(project: Project, gate: str, verdict: Verdict, unsaved: Mapping[str, str] | None = None) -> None:
    """Log the verdict of a gate: "write", "command", "stop", "commit" or "push".

    For each check that blocked, also keep the blocked text, for `last_block`. `unsaved` has the texts that
    are not on disk, by path; a command or a commit's message has the path "".

    Errors are ignored: the gate must still block if the disk is full, or if a newer tacitlint wrote the log.
    """
    with suppress(OSError, UserError):
        _append(project, gate, _outcomes(verdict))
        for finding in _first_block_of_each_check(verdict):
            _store_last_block(project, finding, (unsaved or {}).get(finding.path))


def record_reminders(project: Project, gate: str, findings: Sequence[Finding]) -> None:
    """Log the reminders that the agent was told at a gate, or at a "read". Errors are ignored."""
    with suppress(OSError, UserError):
        _append(project, gate, [(finding, REMINDED) for finding in findings])


def entries(project: Project) -> list[Entry]:
    """Return the whole log, oldest first, without any line in which a field of `Entry` is missing or invalid."""
    records = jsonl.read(project.personal_path(_LOG_FILE), types=Entry.__annotations__)
    return [Entry(*(fields[name] for name in Entry._fields)) for fields in records]


def last_block(project: Project, check_id: str) -> LastBlock | None:
    """Return where a check last blocked, if it ever has."""
    path = project.personal_path(_LAST_BLOCK_FOLDER, check_id)
    fields = next(jsonl.read(path, types=LastBlock.__annotations__), None)  # the file holds one record
    if fields is None:
        return None
    text = _without_secrets(fields["path"], fields["text"])  # an earlier release stored it unredacted
    return LastBlock(fields["path"], fields["line"], fields["end_line"], text)


def _outcomes(verdict: Verdict) -> list[tuple[Finding, str]]:
    """Return each finding with its outcome. Reminders are left out, since they count only when they are told."""
    outcomes = [(finding, BLOCKED if finding.blocks else WARNED) for finding in verdict.findings]
    outcomes += [(finding, WAIVED) for finding in verdict.waived]
    return [(finding, outcome) for finding, outcome in outcomes if not finding.reminds]


def _append(project: Project, gate: str, outcomes: Sequence[tuple[Finding, str]]) -> None:
    now = round(time.time(), 3)
    new_entries = [
        Entry(now, gate, finding.check, outcome, case_of(finding)) for finding, outcome in outcomes
    ]
    jsonl.append(project.personal_path(_LOG_FILE), *map(Entry._asdict, new_entries), mode=files.PRIVATE)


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
    """Return the text of a blocked file, or of a command if `path` is "", with its secrets masked.

    The whole text is masked if it may be the content of a file of secrets, such as `.env`.
    """
    if path:
        mask_all = redact.names_secret_file(path)
    else:
        # `echo A=b >> .env` shows some of the file's content, but `cat .env` does not.
        may_write = re.search("[=<>|]", text) is not None
        mask_all = may_write and redact.names_secret_file(text)
    return redact.MASK if mask_all else redact.redact(text, keep_quotes=True)
