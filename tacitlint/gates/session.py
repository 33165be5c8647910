"""What is remembered between the hook calls of one agent session. On the hook's fast path."""

from __future__ import annotations

import marshal
import os

from tacitlint.core import files, home

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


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
