"""One hook payload."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Event:
    def __init__(self, payload: dict[str, Any]) -> None:
        self.payload = payload
        self.name: str = payload["hook_event_name"]
        self.tool: str = payload.get("tool_name") or ""
        self.input: dict[str, Any] = payload.get("tool_input") or {}
        self.cwd: str = payload.get("cwd") or os.getcwd()
        self.session_id = str(payload.get("session_id") or "")

    @property
    def file(self) -> str:
        """The absolute path that a file tool is about."""
        return os.path.join(self.cwd, self.input.get("file_path") or self.input["notebook_path"])
