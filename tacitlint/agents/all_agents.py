"""The agents that tacitlint supports."""

import importlib
from collections.abc import Iterator, Mapping

from tacitlint.agents.agent import Agent, Payload
from tacitlint.core import cache
from tacitlint.core.project import Project

_MODULES = {
    "claude": "tacitlint.agents.claude.agent",
    "codex": "tacitlint.agents.codex.agent",
    "gemini": "tacitlint.agents.gemini.agent",
    "copilot": "tacitlint.agents.copilot.agent",
    "cursor": "tacitlint.agents.cursor.agent",
    "opencode": "tacitlint.agents.opencode.agent",
}
DEFAULT_AGENT = "claude"
# These agents also run the hooks in the default agent's settings. Each is told by a key that only its
# payloads have.
AGENT_BY_PAYLOAD_KEY = {"timestamp": "copilot", "cursor_version": "cursor"}


class _Agents(Mapping[str, Agent]):
    """The agents by name. Each is imported when first used, since refusing an edit needs only one."""

    def __getitem__(self, name: str) -> Agent:
        agent: Agent = importlib.import_module(_MODULES[name]).AGENT
        return agent

    def __iter__(self) -> Iterator[str]:
        return iter(_MODULES)

    def __len__(self) -> int:
        return len(_MODULES)


AGENTS = _Agents()


def sender_of(payload: Payload) -> Agent:
    """Return the agent that sent a payload, for a hook command that has no `--agent`.

    That is the command in the default agent's settings, which some other agents run too.
    """
    for key, name in AGENT_BY_PAYLOAD_KEY.items():
        if key in payload:
            return AGENTS[name]
    return AGENTS[DEFAULT_AGENT]


def agent_with_settings_file(path: str) -> Agent | None:
    """Return the first agent whose `settings_files` has `path`, which is relative to a project's root, or None."""
    # Every edit asks this, so the table is cached to save importing all agents.
    name_by_file = cache.load_or_build("agents' settings files", sources=None, build=_names_by_settings_file)
    return AGENTS[name_by_file[path]] if path in name_by_file else None


def _names_by_settings_file() -> dict[str, str]:
    name_by_file: dict[str, str] = {}
    for name, agent in AGENTS.items():
        for file in agent.settings_files:
            name_by_file.setdefault(file, name)  # Copilot lists Claude Code's files too
    return name_by_file


def notes_folders(project: Project) -> list[str]:
    """Return the folders in which agents keep their notes on a project. tacitlint only reads them."""
    return [folder for agent in AGENTS.values() if (folder := agent.notes_folder(project))]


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
