"""OpenCode as an `Agent`."""

import os
from typing import TYPE_CHECKING

from tacitlint.agents import events
from tacitlint.agents.agent import Payload
from tacitlint.agents.answer import Answer
from tacitlint.agents.opencode import PLUGIN_FILE, payloads
from tacitlint.core.project import Project

if TYPE_CHECKING:  # no hook call needs the installer
    from tacitlint.install.agent_installer import AgentInstaller


class OpenCode:
    name = "opencode"
    title = "OpenCode"
    settings_files: tuple[str, ...] = (PLUGIN_FILE,)

    can_ask = False
    shows_notices = False  # the terminal does, but another client of `opencode serve` may not
    events_with_context: tuple[type[events.Event], ...] = (events.UserPrompt, events.AfterTool)
    repeats_hooks = False  # of several copies of the plugin, only one is active
    payload_marker = ""

    payload_keys = payloads.KEYS
    quick_actions = payloads.QUICK_ACTIONS

    def read_origin(self, payload: Payload) -> events.Origin:
        return payloads.read_origin(payload)

    def read_event(self, payload: Payload) -> events.Event | None:
        return payloads.read_event(payload)

    def format_reply(self, origin: events.Origin | None, answer: Answer) -> Payload:
        reply = {
            "refusal": "\n\n".join(answer.refusals),
            "context": "\n\n".join(answer.context),
            "notice": "\n".join(dict.fromkeys(answer.notices)),
        }
        return {key: text for key, text in reply.items() if text}

    def disables_hooks(self, settings_text: str) -> bool:
        return False  # no setting switches a plugin off, and the guard asks about any change to ours

    def project_dir(self) -> None:
        return None  # OpenCode starts an MCP server in the project

    def session_id(self) -> str | None:
        return os.environ.get("TACITLINT_OPENCODE_SESSION_ID")  # the plugin sets it for shell commands

    def note_folder(self, project: Project) -> None:
        return None

    def transcripts(self) -> None:
        return None

    def installer(self) -> "AgentInstaller":
        from tacitlint.agents.opencode import installer  # noqa: PLC0415 (no hook call needs it)

        return installer.OpenCodeInstaller()
