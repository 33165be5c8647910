"""A cache of derived values, outside the repository. A missing or damaged entry is simply built again.

Values are stored with `marshal`, so they must be made of built-in types. An entry is a checksum
followed by the value.
"""

import marshal
import os
import sys
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import tacitlint
from tacitlint.core import files, home
from tacitlint.core.units import SECONDS_PER_DAY

Value = TypeVar("Value")

# Part of each entry's file name, so that each installation has separate entries.
_INSTALLATION = f"{tacitlint.__file__} {sys.hexversion}"
# Part of each entry's checksum, so that a reinstall or an upgrade invalidates them all.
_BUILD = f"{tacitlint.__version__} {os.stat(tacitlint.__file__).st_ctime_ns}".encode()
_CHECKSUM_BYTES = 4
_KEPT_SECONDS = 30 * SECONDS_PER_DAY


def load(name: str) -> Any:
    """Return the value stored under `name`, or None if it is missing, damaged or from another build."""
    try:
        data = files.read_bytes(_path(name)) or b""
    except OSError:
        return None
    checksum, body = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
    if checksum != _checksum(body):
        return None
    return marshal.loads(body)


def store(name: str, value: Any) -> None:
    """Store a value. Write errors are ignored, since a full or read-only disk only makes us slower."""
    body = marshal.dumps(value)
    with suppress(OSError):
        files.write_bytes(_path(name), _checksum(body) + body, mode=files.PRIVATE, durable=False)


def load_or_build(name: str, sources: Any, build: Callable[[], Value]) -> Value:
    """Return `build()`, reusing the last result for as long as `sources`, its inputs, stay equal."""
    if entry := load(name):
        stored_sources, stored_value = entry
        if stored_sources == sources:
            return cast(Value, stored_value)
    value = build()
    store(name, (sources, value))
    return value


def memoize(name: str, sources: Any, build: Callable[[], Value]) -> Value:
    """Return `build()`, reusing any earlier result for equal `sources`.

    `load_or_build` keeps only the last result under a name. This keeps one for each value of `sources`.
    """
    return load_or_build(_memo_name(name, sources), sources, build)


def load_memo(name: str, sources: Any) -> Any:
    """Return the result that `memoize` has for these `sources`, or None if it has none."""
    stored_sources, value = load(_memo_name(name, sources)) or (None, None)
    return value if stored_sources == sources else None


def store_memo(name: str, sources: Any, value: Any) -> None:
    """Store a result for `load_memo` and `memoize` to find."""
    store(_memo_name(name, sources), (sources, value))


def remove_unused() -> None:
    """Delete the entries that were neither read nor written for 30 days, such as those of a removed worktree.

    If the disk does not record access times, an entry that is only read is deleted too, and is built again.
    """
    folder = home.path("cache")
    if not os.path.isdir(folder):
        return
    oldest_kept = time.time() - _KEPT_SECONDS
    for entry in os.scandir(folder):
        with suppress(OSError):  # another session may have just deleted it, or the disk is read-only
            status = entry.stat()
            # Leave subfolders alone: they may hold a model's answers, which cost money to get again.
            if entry.is_file() and max(status.st_atime, status.st_mtime) < oldest_kept:
                os.unlink(entry.path)


def _memo_name(name: str, sources: Any) -> str:
    return f"{name} {sources!r}"


def _path(name: str) -> str:
    return home.path("cache", home.checksum(f"{_INSTALLATION} {name}"))


def _checksum(body: bytes) -> bytes:
    """Return the CRC of `_BUILD` followed by `body`, so that an entry of another build counts as damaged."""
    return zlib.crc32(body, zlib.crc32(_BUILD)).to_bytes(_CHECKSUM_BYTES)
