"""OpenCode as an `Agent`."""

# ruff: noqa: PLC0415 (many hook calls import every agent, and need little of this folder)

import os
from typing import TYPE_CHECKING

from tacitlint.agents import events
from tacitlint.agents.agent import Agent, Payload
from tacitlint.agents.answer import Answer
from tacitlint.agents.opencode import folders, quick_calls, replies
from tacitlint.core.project import Project

if TYPE_CHECKING:
    from tacitlint.install.agent_installer import AgentInstaller


class OpenCode:
    name = "opencode"
    title = "OpenCode"
    settings_files: tuple[str, ...] = (folders.PLUGIN_FILE,)
    can_ask = False
    shows_notices = False  # the terminal shows them, but another client of `opencode serve` may not
    loads_claude_rules = False
    events_with_context: tuple[type[events.Event], ...] = (events.UserPrompt, events.AfterTool)
    overlaps_calls = False
    repeats_hooks = False  # of several copies of the plugin, only one is active
    payload_keys = quick_calls.KEYS
    quick_actions = quick_calls.ACTIONS

    def read_origin(self, payload: Payload) -> events.Origin:
        from tacitlint.agents.opencode import payloads

        return payloads.read_origin(payload)

    def read_event(self, payload: Payload) -> events.Event | None:
        from tacitlint.agents.opencode import payloads

        return payloads.read_event(payload)

    def format_reply(self, origin: events.Origin | None, answer: Answer) -> Payload:
        return replies.format_reply(answer)

    def disables_hooks(self, settings_text: str) -> bool:
        return False  # no setting switches a plugin off, and any edit of our plugin already needs approval

    def project_dir(self) -> None:
        return None  # OpenCode starts an MCP server in the project

    def session_id(self) -> str | None:
        return os.environ.get("TACITLINT_OPENCODE_SESSION_ID")  # the plugin sets it for shell commands

    def notes_folder(self, project: Project) -> None:
        return None  # it keeps no notes that tacitlint reads

    def transcripts(self) -> None:
        return None  # tacitlint cannot read its past sessions

    def installer(self) -> "AgentInstaller":
        from tacitlint.agents.opencode import installer

        return installer.OpenCodeInstaller()


AGENT: Agent = OpenCode()
