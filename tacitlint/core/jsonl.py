"""Files with one JSON object on each line. Each line has the version of its format, as `v`."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from types import UnionType
from typing import Any

from tacitlint.core import files
from tacitlint.core.settings import FORMAT_VERSION, require_known_version


def line(record: dict[str, Any]) -> str:
    """Return a record as one line of JSON, with the format's version and no line end."""
    return json.dumps({"v": FORMAT_VERSION, **record}, ensure_ascii=False)


def append(path: str, *records: dict[str, Any], mode: int = 0o666) -> None:
    """Add records in a single write. If there are no records, the file is not even created.

    `mode` gives the permissions of a new file.
    """
    if records:
        files.append_line(path, "\n".join(line(record) for record in records), mode)


def replace(path: str, records: Iterable[dict[str, Any]], durable: bool = True) -> None:
    """Replace a file's content with `records`. Only the user can read the new file.

    If `durable`, wait until the data is on the disk. Raise UserError, and write nothing, if the old file has
    a line in a newer format than this version of tacitlint knows.
    """
    _require_known_format(path)
    text = "".join(f"{line(record)}\n" for record in records)
    files.write_bytes(path, text.encode("utf-8", "replace"), files.PRIVATE, durable)


def _require_known_format(path: str) -> None:
    for _record in read(path):
        pass  # `read` raises at a line of a newer format


def read(
    path: str, start: int = 0, types: Mapping[str, type | UnionType] | None = None
) -> Iterator[dict[str, Any]]:
    """Yield the records from the byte offset `start` on. Raise UserError at a line of a newer format.

    A damaged line is skipped, such as a merge conflict marker or a line that a killed process cut short.

    `types` maps field names to types, as in `{"id": str, "count": int | None}`. A record is skipped if one of
    those fields has another type. A missing field counts as None.
    """
    if not os.path.isfile(path):
        return
    expected_types = (types or {}).items()
    with open(path, "rb") as file:
        file.seek(start)
        for data in file:
            text = data.decode("utf-8", "replace").removeprefix("\ufeff")  # a byte order mark
            try:
                record = json.loads(text)
            except (ValueError, RecursionError):
                continue
            if not isinstance(record, dict):
                continue
            require_known_version(record.get("v"), path)
            if all(isinstance(record.get(key), expected) for key, expected in expected_types):
                yield record
