"""Claude Code as an `Agent`."""

# ruff: noqa: PLC0415 (many hook calls import every agent, and need little of this folder)

import os
from typing import TYPE_CHECKING, get_args

from tacitlint.agents import claude_format, events
from tacitlint.agents.agent import Agent, Payload
from tacitlint.agents.answer import Answer
from tacitlint.agents.claude import folders, quick_calls, replies
from tacitlint.core.project import Project

if TYPE_CHECKING:
    from tacitlint.install.agent_installer import AgentInstaller
    from tacitlint.learn.observing.transcripts import Transcripts


class ClaudeCode:
    name = "claude"
    title = "Claude Code"
    settings_files: tuple[str, ...] = (".claude/settings.json", ".claude/settings.local.json")
    can_ask = True
    shows_notices = True
    loads_claude_rules = True
    events_with_context: tuple[type[events.Event], ...] = get_args(events.Event)
    overlaps_calls = False
    repeats_hooks = False
    payload_keys = quick_calls.KEYS
    quick_actions = quick_calls.ACTIONS

    def read_origin(self, payload: Payload) -> events.Origin:
        return claude_format.read_origin(payload)

    def read_event(self, payload: Payload) -> events.Event | None:
        from tacitlint.agents.claude import payloads

        return payloads.read_event(payload)

    def format_reply(self, origin: events.Origin | None, answer: Answer) -> Payload:
        return replies.format_reply(origin.event_name if origin else "", answer)

    def disables_hooks(self, settings_text: str) -> bool:
        return "disableAllHooks" in settings_text  # any mention counts, whatever its value

    def project_dir(self) -> str | None:
        return os.environ.get("CLAUDE_PROJECT_DIR")

    def session_id(self) -> str | None:
        return os.environ.get("CLAUDE_CODE_SESSION_ID")

    def notes_folder(self, project: Project) -> str:
        return folders.auto_memory_folder(project.main_root)  # all worktrees share the main one's notes

    def transcripts(self) -> "Transcripts":
        from tacitlint.agents.claude import transcripts

        return transcripts  # the module's functions are the methods of `Transcripts`

    def installer(self) -> "AgentInstaller":
        from tacitlint.agents.claude import installer

        return installer.ClaudeInstaller()


AGENT: Agent = ClaudeCode()
