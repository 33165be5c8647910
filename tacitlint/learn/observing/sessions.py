"""Observations read back as the steps of each session."""

import os
import sys
import time
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from tacitlint.core import jsonl
from tacitlint.core.project import Project
from tacitlint.learn.observing import calls, journal


class Step(NamedTuple):
    """A finished call: a command, an edit of `path`, or something else."""

    time: float
    has_failed: bool
    command: str = ""
    error: str = ""
    path: str = ""
    is_whole: bool = False  # it wrote the whole file
    written: str = ""
    changes: tuple[tuple[str, str], ...] = ()


class Session(NamedTuple):
    id: str
    steps: list[Step]

    @property
    def day(self) -> str:
        return day(self.steps[-1].time)


class Batch(NamedTuple):
    sessions: list[Session]  # oldest first
    cursor: dict[str, int]  # how far each archive has been read

    @property
    def days(self) -> list[str]:
        """Those with work on them."""
        return sorted(
            {day(own * 86400) for own in {s.time // 86400 for own in self.sessions for s in own.steps}}
        )


def day(seconds: float) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(seconds))


def read(project: Project, cursor: Mapping[str, int]) -> Batch:
    """The live file, which is small, and what the archives have gained since `cursor`."""
    steps: dict[str, dict[str, Step]] = defaultdict(dict)

    def take(path: str, start: int = 0) -> None:
        for record in jsonl.read(path, start):
            if step := _step(record):
                steps[str(record.get("session"))][str(record.get("id"))] = step

    with journal.locked(project):
        sizes = {path: os.path.getsize(path) for path in journal.archives(project)}
        take(journal.live(project))
    for path, size in sizes.items():
        start = cursor.get(os.path.basename(path), 0)
        take(path, start if start <= size else 0)
    sessions = [
        Session(name, sorted(own.values(), key=lambda step: step.time)) for name, own in steps.items()
    ]
    sessions.sort(key=lambda own: own.steps[-1].time)
    return Batch(sessions, {os.path.basename(path): size for path, size in sizes.items()})


def _step(record: dict[str, Any]) -> Step | None:
    try:
        if record["phase"] != calls.RESULT or not 0 < record["time"] < 2**35:
            return None
        return Step(
            time=record["time"],
            has_failed=record["outcome"] == calls.FAILED,
            command=str(record["input"].get("command", "")),
            error=str(record.get("error", "")),
            path=sys.intern(record["input"]["file_path"]) if "written" in record else "",
            is_whole=record["tool"] == "Write",
            written=str(record.get("written", "")) * (record["tool"] != "Write"),
            changes=tuple((str(old), str(new)) for old, new in record.get("changes", ())),
        )
    except (LookupError, TypeError, ValueError, AttributeError):
        return None  # a damaged line costs only itself
