"""Derived values, kept outside the repository. A missing or damaged one is simply made again."""

from __future__ import annotations

import marshal
import os
import sys
import zlib
from collections.abc import Callable
from typing import Any

import tacitlint
from tacitlint.core import files, home

# Each installation has its own entries, and a reinstall voids them.
_INSTALLATION = f"{tacitlint.__file__} {sys.hexversion}"
_BUILD = f"{tacitlint.__version__} {os.stat(tacitlint.__file__).st_ctime_ns}".encode()


def _path(name: str) -> str:
    return home.path("cache", home.key(f"{_INSTALLATION} {name}"))


def _seal(body: bytes) -> bytes:
    return zlib.crc32(body, zlib.crc32(_BUILD)).to_bytes(4)


def load(name: str) -> Any:
    try:
        data = files.read_bytes(_path(name)) or b""
    except OSError:
        return None
    return marshal.loads(data[4:]) if data[:4] == _seal(data[4:]) else None


def store(name: str, value: Any) -> None:
    body = marshal.dumps(value)
    try:
        files.write_bytes(_path(name), _seal(body) + body, mode=0o600, durable=False)
    except OSError:
        pass  # a full or read-only disk only makes us slower


def derived(name: str, sources: Any, build: Callable[[], Any]) -> Any:
    """What `build` returns, reused for as long as `sources` (the bytes that it reads) stay the same."""
    entry = load(name)
    if entry is None or entry[0] != sources:
        entry = (sources, build())
        store(name, entry)
    return entry[1]
