"""Read the journal back as sessions, each a list of the tool calls that finished.

The journal is a small live file and an archive for each month. A rotation moves the older lines of the live
file to the archives.
"""

import os
import sys
import time
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from tacitlint.core import jsonl
from tacitlint.core.project import Project
from tacitlint.core.units import SECONDS_PER_DAY
from tacitlint.learn.observing import calls, error_lines, journal
from tacitlint.learn.observing.lines import LineChange
from tacitlint.learn.observing.lint_reports import LintReport
from tacitlint.learn.observing.tool_call import WHOLE_FILE_WRITE

_MAX_TIME = 2**35  # in the year 3058; a later time means a damaged record, and may be too large to format
_RECENT_BYTES = 30 * 2**20  # some 50,000 calls


class Step(NamedTuple):
    """A finished tool call: a command, an edit of a file, or something else."""

    time: float
    has_failed: bool
    command: str = ""
    error: str = ""
    path: str = ""  # of the edited file; absolute only if it lies outside the project
    is_whole_file: bool = False
    written: str = ""  # the new text of an edit; left empty for a whole file, to save memory
    changes: tuple[LineChange, ...] = ()
    error_line: str = ""  # what went wrong; a command may have one though its exit code was 0
    lint_reports: tuple[LintReport, ...] = ()
    tool: str = ""
    other_input: str = ""  # of a failed call that is about no file or command, as JSON that may be cut short

    @property
    def is_edit(self) -> bool:
        return bool(self.path)


class ObservedSession(NamedTuple):
    id: str
    steps: list[Step]  # oldest first, and never empty

    @property
    def end_time(self) -> float:
        return self.steps[-1].time

    @property
    def day(self) -> str:
        return day_of(self.end_time)


class Batch(NamedTuple):
    """The result of one read of the journal."""

    sessions: list[ObservedSession]  # oldest first
    archive_offsets: dict[str, int]  # how many bytes of each archive have been read, by its file name

    def work_days(self) -> list[str]:
        """Return the days on which any step was taken, in order."""
        day_numbers = {step.time // SECONDS_PER_DAY for session in self.sessions for step in session.steps}
        return [day_of(number * SECONDS_PER_DAY) for number in sorted(day_numbers)]


def day_of(timestamp: float) -> str:
    """Return the day of a Unix time in UTC, as YYYY-MM-DD."""
    return time.strftime("%Y-%m-%d", time.gmtime(timestamp))


def read(project: Project, archive_offsets: Mapping[str, int]) -> Batch:
    """Return the sessions in the live file and in the unread part of each archive.

    `archive_offsets` gives the bytes already read of each archive, by file name, and the result has the offsets
    for the next read. The live file is small, so it is always read in full.
    """
    # Keyed by session and then by call, since an interrupted rotation leaves a call in the journal twice.
    steps_by_session: dict[str, dict[str, Step]] = defaultdict(dict)

    def collect_steps(path: str, offset: int = 0) -> None:
        """Add to `steps_by_session` the steps in a file, from the byte `offset` on."""
        for record in jsonl.read(path, offset):
            if step := _parse_step(record):
                session_id, call_id = str(record.get("session")), str(record.get("id"))
                steps_by_session[session_id][call_id] = step

    with journal.locked(project):  # so that no rotation moves lines between these two reads
        archive_sizes = {path: os.path.getsize(path) for path in journal.archive_paths(project)}
        collect_steps(journal.live_path(project))

    new_offsets = {}
    for path, size in archive_sizes.items():
        name = os.path.basename(path)
        offset = archive_offsets.get(name, 0)
        if offset > size:  # the user has cut or replaced the archive
            offset = 0
        collect_steps(path, offset)
        new_offsets[name] = size

    sessions = [
        ObservedSession(session_id, sorted(steps_by_call.values(), key=lambda step: step.time))
        for session_id, steps_by_call in steps_by_session.items()
    ]
    sessions.sort(key=lambda session: session.end_time)
    return Batch(sessions, new_offsets)


def read_recent(project: Project) -> Batch:
    """Return the sessions in the live file and in the newest `_RECENT_BYTES` of the archives."""
    offsets = {}  # the bytes to skip at the start of each archive
    bytes_left = _RECENT_BYTES
    for path in reversed(journal.archive_paths(project)):
        size = os.path.getsize(path)
        offsets[os.path.basename(path)] = max(size - bytes_left, 0)
        bytes_left = max(bytes_left - size, 0)
    return read(project, offsets)


def _parse_step(record: dict[str, Any]) -> Step | None:
    """Return the step in a record of the journal, or None if its call had not finished or the record is damaged."""
    try:
        if record["phase"] != calls.RESULT or not 0 < record["time"] < _MAX_TIME:
            return None
        is_edit = "written" in record  # not "file_path", which a read has too
        is_whole_file = record["tool"] == WHOLE_FILE_WRITE
        error = str(record.get("error", ""))
        error_line = str(record.get("error_line") or "")
        if error and not error_line:  # a record of an earlier version has only the start of the error
            error_line = error_lines.first_error(error)
        return Step(
            time=record["time"],
            has_failed=record["outcome"] == calls.FAILED,
            command=str(record["input"].get("command", "")),
            error=error,
            # Interning saves memory, as paths repeat.
            path=sys.intern(record["input"]["file_path"]) if is_edit else "",
            is_whole_file=is_whole_file,
            written="" if is_whole_file else str(record.get("written", "")),
            changes=tuple(LineChange(str(old), str(new)) for old, new in record.get("changes", ())),
            error_line=error_line,
            lint_reports=tuple(LintReport(*map(str, report)) for report in record.get("lint", ())),
            tool=sys.intern(record["tool"]),
            other_input=str(record["input"].get("text", "")) if error else "",
        )
    except (LookupError, TypeError, ValueError, AttributeError):
        return None
