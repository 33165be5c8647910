"""What is remembered between the hook calls of one agent session."""

from __future__ import annotations

import marshal
import os
import time
from typing import Any

from tacitlint.core import files, home

_SAME_EVENT_SECONDS = 5
_KEPT_DAYS = 30


class Session:
    """A disk that cannot be written makes it forgetful, and never stops a gate."""

    def __init__(self, session_id: str) -> None:
        self.id = session_id
        self.folder = home.path("sessions", home.key(session_id))

    def path(self, name: str) -> str:
        return os.path.join(self.folder, home.key(name))

    def load(self, name: str) -> Any:
        try:
            return marshal.loads(files.read_bytes(self.path(name)) or b"")
        except (OSError, EOFError, ValueError, TypeError):
            return None

    def store(self, name: str, value: Any) -> None:
        try:
            os.makedirs(self.folder, 0o700, exist_ok=True)
            files.write_bytes(self.path(name), marshal.dumps(value), mode=0o600, durable=False)
        except OSError:
            pass

    def once(self, name: str) -> bool:
        """True the first time only, even among hooks that run at the same moment."""
        try:
            os.makedirs(self.folder, 0o700, exist_ok=True)
            os.close(os.open(self.path(name), os.O_CREAT | os.O_EXCL, 0o600))
        except OSError:
            return False
        return True

    def claim(self, event: str, origin: str) -> bool:
        """With both the plugin and `init`, each event arrives twice. The first origin to ask gets it."""
        now, key = int(time.time()), home.key(event)
        try:
            os.makedirs(self.folder, 0o700, exist_ok=True)
            with open(os.path.join(self.folder, "claims"), "a+b", buffering=0) as claims:
                claims.write(f"{key} {now} {origin}\n".encode())
                claims.seek(max(claims.tell() - 4096, 0))
                recent = [line.split() for line in claims.read().decode().split("\n") if line.startswith(key)]
            return next(by for _, at, by in recent if now - int(at) <= _SAME_EVENT_SECONDS) == origin
        except (OSError, ValueError, StopIteration):
            return True


def forget_old() -> None:
    import shutil

    for entry in os.scandir(home.path("sessions")) if os.path.isdir(home.path("sessions")) else ():
        if entry.stat().st_mtime < time.time() - _KEPT_DAYS * 86400:
            shutil.rmtree(entry.path, ignore_errors=True)
