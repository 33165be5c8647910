"""Errors of hooks and background work, kept for `doctor` because nobody may have seen them happen."""

import os
import time
from contextlib import suppress
from typing import NamedTuple

from tacitlint.core import files, home, jsonl, redact
from tacitlint.core.errors import UserError
from tacitlint.core.units import SECONDS_PER_DAY

_RECENT_SECONDS = 7 * SECONDS_PER_DAY
_MAX_LOG_BYTES = 2**20
_MAX_CAUSE_CHARACTERS = 500


class LoggedError(NamedTuple):
    """One entry of the log. `where` names the hook event or the job that failed."""

    where: str
    cause: str


def path() -> str:
    return home.path("faults.jsonl")


def record(where: str, cause: str) -> None:
    """Log an error, starting a new file when the log is full. Write errors are ignored."""
    log = path()
    entry = {"time": int(time.time()), "where": where, "cause": redact.redact(cause)[:_MAX_CAUSE_CHARACTERS]}
    with suppress(OSError):
        if files.size(log) > _MAX_LOG_BYTES:
            os.replace(log, f"{log}.old")
        jsonl.append(log, entry, mode=files.PRIVATE)


def last_week() -> list[LoggedError]:
    """Return the errors of the last seven days, oldest first. A full log that `record` set aside is not read.

    If a newer tacitlint has written to the log, return a single error that says so.
    """
    since = time.time() - _RECENT_SECONDS
    try:
        entries = list(jsonl.read(path(), types={"time": int | float, "where": str, "cause": str}))
    except UserError as error:
        return [LoggedError("Reading the log of errors", str(error))]
    return [LoggedError(entry["where"], entry["cause"]) for entry in entries if entry["time"] > since]
