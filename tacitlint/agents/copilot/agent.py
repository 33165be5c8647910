"""GitHub Copilot as an `Agent`."""

# ruff: noqa: PLC0415 (many hook calls import every agent, and need little of this folder)

import os
from typing import TYPE_CHECKING

from tacitlint.agents import events
from tacitlint.agents.agent import Agent, Payload
from tacitlint.agents.answer import Answer
from tacitlint.agents.copilot import folders, quick_calls, replies
from tacitlint.core.project import Project

if TYPE_CHECKING:
    from tacitlint.install.agent_installer import AgentInstaller
    from tacitlint.learn.observing.transcripts import Transcripts


class Copilot:
    name = "copilot"
    title = "GitHub Copilot"
    settings_files: tuple[str, ...] = (
        folders.HOOKS_FILE,
        *folders.GENERAL_SETTINGS_FILES,
        ".vscode/settings.json",
    )
    can_ask = True
    shows_notices = False
    loads_claude_rules = False
    events_with_context: tuple[type[events.Event], ...] = (
        events.SessionStart,
        events.UserPrompt,
        events.BeforeEdit,
        events.UnknownEdit,
        events.BeforeRead,
        events.BeforeCommand,
        events.AfterTool,
    )
    overlaps_calls = True
    repeats_hooks = True
    payload_keys = quick_calls.KEYS
    quick_actions = quick_calls.ACTIONS

    def read_origin(self, payload: Payload) -> events.Origin:
        from tacitlint.agents.copilot import payloads

        return payloads.read_origin(payload)

    def read_event(self, payload: Payload) -> events.Event | None:
        from tacitlint.agents.copilot import payloads

        return payloads.read_event(payload)

    def format_reply(self, origin: events.Origin | None, answer: Answer) -> Payload:
        return replies.format_reply(origin.event_name if origin else "", answer)

    def disables_hooks(self, settings_text: str) -> bool:
        # Any mention counts, whatever its value. The `chat.` keys are VS Code's settings.
        return any(
            key in settings_text for key in ("disableAllHooks", "chat.useHooks", "chat.hookFilesLocations")
        )

    def project_dir(self) -> str | None:
        return os.environ.get("COPILOT_PROJECT_DIR")

    def session_id(self) -> str | None:
        return os.environ.get("COPILOT_AGENT_SESSION_ID")

    def notes_folder(self, project: Project) -> None:
        return None  # it keeps no notes that tacitlint reads

    def transcripts(self) -> "Transcripts":
        from tacitlint.agents.copilot import transcripts

        return transcripts  # the module's functions are the methods of `Transcripts`

    def installer(self) -> "AgentInstaller":
        from tacitlint.agents.copilot import installer

        return installer.CopilotInstaller()


AGENT: Agent = Copilot()
