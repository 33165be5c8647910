"""The agents that tacitlint supports."""

from tacitlint.agents.agent import Agent
from tacitlint.agents.claude.agent import ClaudeCode
from tacitlint.core.project import Project

AGENTS: dict[str, Agent] = {
    "claude": ClaudeCode(),
}
DEFAULT_AGENT = "claude"


def note_folders(project: Project) -> list[str]:
    """Return the folders in which agents keep their notes on a project. tacitlint only reads them."""
    return [agent.note_folder(project) for agent in AGENTS.values()]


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
