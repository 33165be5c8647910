"""Cursor as an `Agent`."""

import os
from typing import TYPE_CHECKING

from tacitlint.agents.agent import Payload
from tacitlint.agents.answer import Answer
from tacitlint.agents.cursor import payloads, replies
from tacitlint.agents.events import AfterTool, Event, Origin, SessionStart
from tacitlint.core.project import Project

if TYPE_CHECKING:  # no hook call needs the installer
    from tacitlint.install.agent_installer import AgentInstaller


class Cursor:
    name = "cursor"
    title = "Cursor"
    settings_files: tuple[str, ...] = (".cursor/hooks.json",)
    can_ask = False  # it accepts the answer "ask", and goes ahead
    shows_notices = False
    events_with_context: tuple[type[Event], ...] = (SessionStart, AfterTool)
    repeats_hooks = True  # it also runs those of Claude Code
    payload_marker = "cursor_version"
    payload_keys = payloads.KEYS
    quick_actions = payloads.QUICK_ACTIONS

    def read_origin(self, payload: Payload) -> Origin:
        return payloads.read_origin(payload)

    def read_event(self, payload: Payload) -> Event | None:
        return payloads.read_event(payload)

    def format_reply(self, origin: Origin | None, answer: Answer) -> Payload:
        return replies.format_reply(origin.event_name if origin else "", answer)

    def disables_hooks(self, settings_text: str) -> bool:
        return False  # Cursor has no such switch

    def project_dir(self) -> str | None:
        return os.environ.get("CURSOR_PROJECT_DIR")

    def session_id(self) -> str | None:
        return os.environ.get("CURSOR_CONVERSATION_ID")

    def note_folder(self, project: Project) -> None:
        return None

    def transcripts(self) -> None:
        return None

    def installer(self) -> "AgentInstaller":
        from tacitlint.agents.cursor import installer  # noqa: PLC0415 (no hook call needs it)

        return installer.CursorInstaller()
