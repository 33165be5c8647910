"""Cursor as an `Agent`."""

# ruff: noqa: PLC0415 (many hook calls import every agent, and need little of this folder)

import os
from typing import TYPE_CHECKING

from tacitlint.agents import events
from tacitlint.agents.agent import Agent, Payload
from tacitlint.agents.answer import Answer
from tacitlint.agents.cursor import folders, quick_calls, replies
from tacitlint.core.project import Project

if TYPE_CHECKING:
    from tacitlint.install.agent_installer import AgentInstaller


class Cursor:
    name = "cursor"
    title = "Cursor"
    settings_files: tuple[str, ...] = (folders.HOOKS_FILE,)
    can_ask = False  # if a hook answers "ask", Cursor goes ahead without asking
    shows_notices = False
    loads_claude_rules = False
    events_with_context: tuple[type[events.Event], ...] = (events.SessionStart, events.AfterTool)
    overlaps_calls = False
    repeats_hooks = True  # Cursor also runs the hooks in Claude Code's settings
    payload_keys = quick_calls.KEYS
    quick_actions = quick_calls.ACTIONS

    def read_origin(self, payload: Payload) -> events.Origin:
        from tacitlint.agents.cursor import payloads

        return payloads.read_origin(payload)

    def read_event(self, payload: Payload) -> events.Event | None:
        from tacitlint.agents.cursor import payloads

        return payloads.read_event(payload)

    def format_reply(self, origin: events.Origin | None, answer: Answer) -> Payload:
        return replies.format_reply(origin.event_name if origin else "", answer)

    def disables_hooks(self, settings_text: str) -> bool:
        return False  # Cursor has no such switch

    def project_dir(self) -> str | None:
        return os.environ.get("CURSOR_PROJECT_DIR")

    def session_id(self) -> str | None:
        return os.environ.get("CURSOR_CONVERSATION_ID")

    def notes_folder(self, project: Project) -> None:
        return None  # it keeps no notes that tacitlint reads

    def transcripts(self) -> None:
        return None  # tacitlint cannot read its past sessions

    def installer(self) -> "AgentInstaller":
        from tacitlint.agents.cursor import installer

        return installer.CursorInstaller()


AGENT: Agent = Cursor()
