"""Append-only files with one JSON object on each line."""

import json
import os
from collections.abc import Iterator
from typing import Any

from tacitlint.core.files import append_line

_FORMAT_VERSION = 1


def line(record: dict[str, Any]) -> str:
    """Return a record as one line of JSON, with the format's version and no line end."""
    return json.dumps({"v": _FORMAT_VERSION, **record}, ensure_ascii=False)


def append(path: str, *records: dict[str, Any], mode: int = 0o666) -> None:
    """Add records in a single write. If there are no records, the file is not even created.

    `mode` gives the permissions of a new file.
    """
    if records:
        append_line(path, "\n".join(line(record) for record in records), mode)


def read(path: str, start: int = 0) -> Iterator[dict[str, Any]]:
    """Yield the records from the byte offset `start` on.

    A damaged line is skipped, such as a merge conflict marker or a line that a killed process cut short.
    """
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
