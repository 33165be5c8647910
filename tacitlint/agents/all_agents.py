"""The agents that tacitlint supports."""

from tacitlint.agents.agent import Agent, Payload
from tacitlint.agents.claude.agent import ClaudeCode
from tacitlint.agents.codex.agent import Codex
from tacitlint.agents.copilot.agent import Copilot
from tacitlint.agents.cursor.agent import Cursor
from tacitlint.agents.gemini.agent import GeminiCli
from tacitlint.agents.opencode.agent import OpenCode
from tacitlint.core.project import Project

AGENTS: dict[str, Agent] = {
    "claude": ClaudeCode(),
    "codex": Codex(),
    "gemini": GeminiCli(),
    "copilot": Copilot(),
    "cursor": Cursor(),
    "opencode": OpenCode(),
}
DEFAULT_AGENT = "claude"


def sender_of(payload: Payload) -> Agent:
    """Return the agent that sent a payload through the default agent's settings, which others load too."""
    for agent in AGENTS.values():
        if agent.payload_marker and agent.payload_marker in payload:
            return agent
    return AGENTS[DEFAULT_AGENT]


def note_folders(project: Project) -> list[str]:
    """Return the folders in which agents keep their notes on a project. tacitlint only reads them."""
    return [folder for agent in AGENTS.values() if (folder := agent.note_folder(project))]


def project_dir() -> str | None:
    """Return the project folder of the agent that started this process, if one did."""
    for agent in AGENTS.values():
        if folder := agent.project_dir():
            return folder
    return None


def session_id() -> str | None:
    """Return the session of the agent that started this process, if one did."""
    for agent in AGENTS.values():
        if session := agent.session_id():
            return session
    return None
