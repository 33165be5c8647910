"""Append-only files of one JSON object a line."""

from __future__ import annotations

import json
import os

from tacitlint.core.files import append_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

VERSION = 1


def append(path: str, record: dict[str, Any], mode: int = 0o666) -> None:
    append_line(path, json.dumps({"v": VERSION, **record}, ensure_ascii=False), mode)


def read(path: str) -> Iterator[dict[str, Any]]:
    """Every whole record. A line that a kill cut short, or a merge marker, costs only itself."""
    if not os.path.isfile(path):
        return
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        for line in file:
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                continue
            if isinstance(record, dict):
                yield record
