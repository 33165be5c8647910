"""Codex CLI as an `Agent`."""

# ruff: noqa: PLC0415 (many hook calls import every agent, and need little of this folder)

import os
import re
from typing import TYPE_CHECKING

from tacitlint.agents import claude_format, events
from tacitlint.agents.agent import Agent, Payload
from tacitlint.agents.answer import Answer
from tacitlint.agents.codex import folders, quick_calls, replies
from tacitlint.core.project import Project

if TYPE_CHECKING:
    from tacitlint.install.agent_installer import AgentInstaller
    from tacitlint.learn.observing.transcripts import Transcripts

# Matches `hooks = false` outside a comment, also as `features.hooks = false`, within an inline table, or under
# the setting's former name `codex_hooks`.
_HOOKS_OFF = r"""(?m)^[^#\n]*\b(codex_)?hooks["']?\s*=\s*false\b"""


class Codex:
    name = "codex"
    title = "Codex"
    settings_files: tuple[str, ...] = (folders.HOOKS_FILE, folders.CONFIG_FILE)
    can_ask = False  # if a hook answers "ask", Codex runs the call without asking
    shows_notices = False  # `codex exec` hides them
    loads_claude_rules = False
    events_with_context: tuple[type[events.Event], ...] = (
        events.SessionStart,
        events.UserPrompt,
        events.BeforeEdit,
        events.UnknownEdit,
        events.BeforeCommand,
        events.AfterTool,
    )
    overlaps_calls = True
    repeats_hooks = False
    payload_keys = quick_calls.KEYS
    quick_actions = quick_calls.ACTIONS

    def read_origin(self, payload: Payload) -> events.Origin:
        return claude_format.read_origin(payload)

    def read_event(self, payload: Payload) -> events.Event | None:
        from tacitlint.agents.codex import payloads

        return payloads.read_event(payload)

    def format_reply(self, origin: events.Origin | None, answer: Answer) -> Payload:
        return replies.format_reply(origin.event_name if origin else "", answer)

    def disables_hooks(self, settings_text: str) -> bool:
        return bool(re.search(_HOOKS_OFF, settings_text))

    def project_dir(self) -> None:
        return None  # it passes no project folder to its child processes

    def session_id(self) -> str | None:
        return os.environ.get("CODEX_SESSION_ID")

    def notes_folder(self, project: Project) -> None:
        return None  # it keeps no notes that tacitlint reads

    def transcripts(self) -> "Transcripts":
        from tacitlint.agents.codex import transcripts

        return transcripts  # the module's functions are the methods of `Transcripts`

    def installer(self) -> "AgentInstaller":
        from tacitlint.agents.codex import installer

        return installer.CodexInstaller()


AGENT: Agent = Codex()
