"""One hook payload."""

from __future__ import annotations

import os
from typing import Any

from tacitlint.core.session import Session


class Event:
    def __init__(self, payload: dict[str, Any]) -> None:
        self.payload = payload
        self.name: str = payload["hook_event_name"]
        self.tool: str = payload.get("tool_name") or ""
        self.input: dict[str, Any] = payload.get("tool_input") or {}
        self.cwd: str = payload.get("cwd") or os.getcwd()
        self.session = Session(str(payload.get("session_id") or ""))
        self.is_from_plugin = False

    @property
    def file(self) -> str:
        """The absolute path that a file tool is about."""
        return os.path.join(self.cwd, self.input.get("file_path") or self.input["notebook_path"])

    @property
    def command(self) -> str:
        """The line that a shell tool is about, with any lone surrogate made harmless."""
        return str(self.input.get("command") or "").encode("utf-8", "replace").decode()

    @property
    def is_users_prompt(self) -> bool:
        """Notices of background tasks arrive as prompts too."""
        return not str(self.payload.get("prompt")).lstrip().startswith("<task-notification>")
