"""The files of observations: a live one, and an archive by month."""

from __future__ import annotations

import json
import os
import sys
import time
from collections.abc import Iterable
from typing import IO, Any

from tacitlint.core import files, home, jsonl
from tacitlint.core.project import Project

_MAX_BYTES = 5 * 2**20
_MAX_LINES = 8000
_LIVE_DAYS = 30
_MONTH = "%Y-%m.jsonl"
_SHORTEST_LINE = 80


def is_on(project: Project) -> bool:
    settings = home.settings()
    is_switched_off = not settings["observe"] or os.environ.get("TACITLINT_OBSERVE") == "0"
    is_own_call = home.OWN_CALL in os.environ
    return not is_switched_off and not is_own_call and (settings["observe_everywhere"] or project.opted_in)


def live(project: Project) -> str:
    return project.personal("observations.jsonl")


def archives(project: Project) -> list[str]:
    folder = project.personal("observations")
    names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    return [os.path.join(folder, name) for name in names if name.endswith(".jsonl")]


def archive(project: Project, seconds: float) -> str:
    return project.personal("observations", time.strftime(_MONTH, time.gmtime(seconds)))


def locked(project: Project) -> IO[bytes]:
    """Held until it is closed. filelock's import would cost more than the rest of the hook."""
    home.private_file(name := project.personal("observations.lock"))
    file = open(name, "rb")  # noqa: SIM115
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX)
    return file


def append(project: Project, observations: Iterable[dict[str, Any]]) -> None:
    path = live(project)
    with locked(project):
        if lines := "\n".join(map(jsonl.line, observations)):
            files.append_line(path, lines, 0o600)
            size = os.path.getsize(path)
            if size > _MAX_BYTES or (size > _MAX_LINES * _SHORTEST_LINE and _count_lines(path) > _MAX_LINES):
                _rotate(project)


def _count_lines(path: str) -> int:
    with open(path, "rb") as file:
        return sum(chunk.count(b"\n") for chunk in iter(lambda: file.read(2**16), b""))


def _rotate(project: Project) -> None:
    """What stays is recent, and at most half the limits. A kill leaves lines twice, which readers allow for."""
    lines = (files.read_bytes(live(project)) or b"").decode("utf-8", "replace").split("\n")
    kept: list[str] = []
    moved: dict[str, list[str]] = {}
    room, now = _MAX_BYTES // 2, time.time()
    for line in filter(None, reversed(lines)):
        try:
            when = float(json.loads(line)["time"])
            name = time.strftime(_MONTH, time.gmtime(when))
        except (ValueError, LookupError, TypeError, OverflowError):
            when, name = 0, time.strftime(_MONTH)
        if when > now - _LIVE_DAYS * 86400 and room > 0 and len(kept) < _MAX_LINES // 2:
            kept.append(line)
            room -= len(line.encode())
        else:
            moved.setdefault(name, []).append(line)
    for name, own in moved.items():
        files.append_line(project.personal("observations", name), "\n".join(reversed(own)), 0o600)
    files.write_text(live(project), "".join(f"{line}\n" for line in reversed(kept)), 0o600)
