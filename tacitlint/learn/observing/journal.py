"""The journal: a project's log of observations, in a small live file and an archive for each month.

This runs in the hook after every tool call, so its imports must stay light.
"""

import json
import os
import time
from collections import defaultdict
from collections.abc import Iterable
from contextlib import AbstractContextManager

from tacitlint.core import files, jsonl, locks, settings
from tacitlint.core.project import Project
from tacitlint.core.settings import STARTED_BY_TACITLINT
from tacitlint.core.units import SECONDS_PER_DAY
from tacitlint.learn.observing.calls import Observation

# The live file is rotated when it exceeds `_MAX_BYTES` or `_MAX_LINES`.
_MAX_BYTES = 5 * 2**20
_MAX_LINES = 8000
_MIN_BYTES_PER_LINE = 80
_DAYS_KEPT_LIVE = 30

_ARCHIVE_FOLDER = "observations"


def is_switched_off() -> bool:
    """True if the user wants nothing to be learned from sessions, in any project."""
    return not settings.load_personal().observe or os.environ.get("TACITLINT_OBSERVE") == "0"


def is_on(project: Project) -> bool:
    """True if the agent's calls in this project are to be recorded."""
    if is_switched_off():
        return False
    if STARTED_BY_TACITLINT in os.environ:  # tacitlint itself started this agent, to ask a model
        return False
    # A project opts in by having settings or lessons.
    return project.opted_in or settings.load_personal().observe_everywhere


def live_path(project: Project) -> str:
    """Return the path of the live file, to which new observations are added."""
    return project.personal_path("observations.jsonl")


def archive_paths(project: Project) -> list[str]:
    """List every archive that exists, oldest first."""
    folder = project.personal_path(_ARCHIVE_FOLDER)
    if not os.path.isdir(folder):
        return []
    return [os.path.join(folder, name) for name in sorted(os.listdir(folder)) if name.endswith(".jsonl")]


def archive_for_month(project: Project, timestamp: float) -> str:
    """Return the path of the one archive for the month of `timestamp`. It need not exist yet."""
    return project.personal_path(_ARCHIVE_FOLDER, _archive_name(timestamp))


def _archive_name(timestamp: float) -> str:
    return time.strftime("%Y-%m.jsonl", time.gmtime(timestamp))


def locked(project: Project) -> AbstractContextManager[None]:
    """Return the lock that keeps other processes from appending to the journal or rotating it."""
    return locks.on_file(project.personal_path("observations.lock"))


def append(project: Project, observations: Iterable[Observation]) -> None:
    """Add observations to the live file. If that makes it too large, move its older lines to the archives."""
    records = [dict(observation) for observation in observations]
    if not records:
        return
    with locked(project):
        jsonl.append(live_path(project), *records, mode=files.PRIVATE)
        if _is_full(live_path(project)):
            _rotate(project)


def _is_full(path: str) -> bool:
    size = os.path.getsize(path)
    if size > _MAX_BYTES:
        return True
    # Counting reads the whole file, so it is skipped while the file is too small to hold that many lines.
    may_have_too_many_lines = size > _MAX_LINES * _MIN_BYTES_PER_LINE
    return may_have_too_many_lines and _count_lines(path) > _MAX_LINES


def _count_lines(path: str) -> int:
    count = 0
    with open(path, "rb") as file:
        while chunk := file.read(2**16):
            count += chunk.count(b"\n")
    return count


def _rotate(project: Project) -> None:
    """Move the older lines of the live file to the archives.

    The lines of the last `_DAYS_KEPT_LIVE` days stay, but at most enough to fill half of `_MAX_BYTES` or half
    of `_MAX_LINES`. Every file keeps its lines in their original order.
    """
    text = (files.read_bytes(live_path(project)) or b"").decode("utf-8", "replace")
    newest_first = [line for line in reversed(text.split("\n")) if line]
    now = time.time()
    cutoff = now - _DAYS_KEPT_LIVE * SECONDS_PER_DAY

    kept: list[str] = []
    kept_bytes = 0
    lines_by_archive = defaultdict(list)
    for line in newest_first:
        timestamp = _time_of(line)
        has_room = kept_bytes < _MAX_BYTES // 2 and len(kept) < _MAX_LINES // 2
        if timestamp is None:  # a damaged line has no date, so it goes to this month's archive
            lines_by_archive[_archive_name(now)].append(line)
        elif timestamp > cutoff and has_room:
            kept.append(line)
            kept_bytes += len(line.encode())
        else:
            lines_by_archive[_archive_name(timestamp)].append(line)

    # The archives are written first, so a crash in between loses no line. At worst a line is then in both
    # files, and the journal's readers count its call once, by id.
    for name, lines in lines_by_archive.items():
        archive = project.personal_path(_ARCHIVE_FOLDER, name)
        files.append_line(archive, "\n".join(reversed(lines)), mode=files.PRIVATE)
    files.write_text(live_path(project), "".join(f"{line}\n" for line in reversed(kept)), files.PRIVATE)


def _time_of(line: str) -> float | None:
    """Return the time of the observation on a line, or None if the line is damaged."""
    try:
        timestamp = float(json.loads(line)["time"])
        time.gmtime(timestamp)  # raises if the number is not a possible date
    except (ValueError, LookupError, TypeError, OverflowError):
        return None
    return timestamp
