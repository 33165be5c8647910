"""Append-only files of one JSON object a line."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from typing import Any

from tacitlint.core.files import append_line

VERSION = 1


def line(record: dict[str, Any]) -> str:
    return json.dumps({"v": VERSION, **record}, ensure_ascii=False)


def append(path: str, *records: dict[str, Any], mode: int = 0o666) -> None:
    if records:
        append_line(path, "\n".join(map(line, records)), mode)


def read(path: str, start: int = 0) -> Iterator[dict[str, Any]]:
    """Every whole record. A line that a kill cut short, or a merge marker, costs only itself."""
    if not os.path.isfile(path):
        return
    with open(path, "rb") as file:
        file.seek(start)
        for data in file:
            try:
                record = json.loads(data.decode("utf-8", "replace").removeprefix("\ufeff"))
            except (ValueError, RecursionError):
                continue
            if isinstance(record, dict):
                yield record
