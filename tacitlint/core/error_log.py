"""Faults of hooks and background work, kept for `doctor`: nobody may have seen them when they happened."""

import os
import time
from typing import Any

from tacitlint.core import home, jsonl

_RECENT_DAYS = 7
_MAX_BYTES = 2**20


def path() -> str:
    return home.path("faults.jsonl")


def record(where: str, cause: str) -> None:
    try:
        if os.path.exists(path()) and os.path.getsize(path()) > _MAX_BYTES:
            os.replace(path(), f"{path()}.old")
        jsonl.append(path(), {"time": int(time.time()), "where": where, "cause": cause[:500]}, mode=0o600)
    except OSError:
        pass


def recent() -> list[dict[str, Any]]:
    return [
        fault for fault in jsonl.read(path()) if fault.get("time", 0) > time.time() - _RECENT_DAYS * 86400
    ]
