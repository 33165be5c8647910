"""Gemini CLI as an `Agent`."""

# ruff: noqa: PLC0415 (many hook calls import every agent, and need little of this folder)

import os
from typing import TYPE_CHECKING

from tacitlint.agents import events
from tacitlint.agents.agent import Agent, Payload
from tacitlint.agents.answer import Answer
from tacitlint.agents.gemini import folders, quick_calls, replies
from tacitlint.core.project import Project

if TYPE_CHECKING:
    from tacitlint.install.agent_installer import AgentInstaller
    from tacitlint.learn.observing.transcripts import Transcripts

# A text can switch our hooks off only if it has one of these: the key of the settings that disable hooks, our
# hook's program (which may be commented out), or a JSON escape, which could spell either.
_SIGNS_OF_A_SWITCH = ("hooksConfig", "tacitlint-hook", "\\u")


class GeminiCli:
    name = "gemini"
    title = "Gemini CLI"
    settings_files: tuple[str, ...] = (folders.SETTINGS_FILE,)
    # If a hook asks a question, a headless run exits silently. No payload tells whether a run is headless.
    can_ask = False
    shows_notices = True
    loads_claude_rules = False
    events_with_context: tuple[type[events.Event], ...] = (
        events.SessionStart,
        events.UserPrompt,
        events.AfterTool,
    )
    overlaps_calls = True
    repeats_hooks = False
    payload_keys = quick_calls.KEYS
    quick_actions = quick_calls.ACTIONS

    def read_origin(self, payload: Payload) -> events.Origin:
        from tacitlint.agents.gemini import payloads

        return payloads.read_origin(payload)

    def read_event(self, payload: Payload) -> events.Event | None:
        from tacitlint.agents.gemini import payloads

        return payloads.read_event(payload)

    def format_reply(self, origin: events.Origin | None, answer: Answer) -> Payload:
        return replies.format_reply(origin.event_name if origin else "", answer)

    def disables_hooks(self, settings_text: str) -> bool:
        # Rule out most texts first: this is called for many shell lines, and `switches` is slow to import.
        if not any(sign in settings_text for sign in _SIGNS_OF_A_SWITCH):
            return False
        from tacitlint.agents.gemini import switches

        return switches.may_disable_hooks(settings_text)

    def project_dir(self) -> str | None:
        return os.environ.get("GEMINI_PROJECT_DIR")

    def session_id(self) -> str | None:
        return os.environ.get("GEMINI_SESSION_ID")

    def notes_folder(self, project: Project) -> str | None:
        return folders.notes_folder(project.root)

    def transcripts(self) -> "Transcripts":
        from tacitlint.agents.gemini import transcripts

        return transcripts  # the module's functions are the methods of `Transcripts`

    def installer(self) -> "AgentInstaller":
        from tacitlint.agents.gemini import installer

        return installer.GeminiInstaller()


AGENT: Agent = GeminiCli()
