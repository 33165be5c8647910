"""The user's own folder: everything that is not shared with the team."""

from __future__ import annotations

import os
import zlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from filelock import BaseFileLock


OWN_CALL = "TACITLINT_OWN_CALL"  # set for a client that we start, so that no hook of ours observes it


def path(*parts: str) -> str:
    data = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    return os.path.join(os.environ.get("TACITLINT_HOME") or os.path.join(data, "tacitlint"), *parts)


def key(text: str) -> str:
    """A short, safe file name for any text. Not for secrecy: hashlib is too slow to import in the hook."""
    data = text.encode("utf-8", "replace")
    return f"{zlib.crc32(data):08x}{zlib.crc32(data[::-1]):08x}"


def settings() -> dict[str, Any]:
    """Only the user can set these: a repository must not decide what is observed or sent."""
    from tacitlint.core import cache, files

    file = path("settings.toml")
    data = files.read_bytes(file) or b""

    def parse() -> dict[str, Any]:
        from tacitlint.core.settings import parse_personal

        return parse_personal(file, data)

    own: dict[str, Any] = cache.derived("personal settings", data, parse)
    return own


def lock(name: str, timeout: float = 60) -> BaseFileLock:
    """A lock between processes, kept here so that it never shows in `git status`."""
    from filelock import FileLock

    return FileLock(path("locks", key(name)), timeout=timeout, is_singleton=True)


def private_file(name: str) -> None:
    """Make sure that a file exists, and that only its owner can read it."""
    os.makedirs(os.path.dirname(name), 0o700, exist_ok=True)
    if not os.path.exists(name):  # closing a file drops the process's locks on it
        os.close(os.open(name, os.O_CREAT, 0o600))


def session_folder(session_id: str) -> str:
    """Return the folder for the state of one agent session."""
    return path("sessions", key(session_id))


def context_folder(session_id: str) -> str:
    """Return the folder that records what the agents of a session have in their contexts."""
    return os.path.join(session_folder(session_id), "context")


def context_file(session_id: str, subagent_id: str, *topic: str) -> str:
    """Return the file that records one thing in one agent's context."""
    return os.path.join(context_folder(session_id), key(ascii((subagent_id, *topic))))
