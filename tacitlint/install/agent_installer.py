"""What an agent provides so that `init`, `uninstall` and `doctor` can handle it.

An installer is mostly a table: a `HookFile` of `HookCommand`s, and an `McpFile`.
"""

import os
from collections.abc import Iterable
from typing import Protocol

from tacitlint.core.project import Project
from tacitlint.install.diagnosis import Diagnosis
from tacitlint.install.plan import Plan
from tacitlint.install.probe import Probe


class AgentInstaller(Protocol):
    """Manages tacitlint's hooks and MCP server in the files of one agent."""

    # Where the agent looks for skills. Agents may share this folder, so the module `installation` fills it.
    skills_folder: str

    def install(self, project: Project, plan: Plan) -> None:
        """Plan to add what is missing or out of date, and to keep other hooks. Write nothing yet."""

    def uninstall(self, project: Project, plan: Plan) -> None:
        """Plan to remove what `install` added. If nothing was added, an invalid settings file is no error."""

    def is_installed(self, project: Project) -> bool:
        """Return whether the agent has our hooks in this project, of any version. Never fail on a bad file."""

    def is_used(self, project: Project) -> bool:
        """Return whether the repository shows signs of the agent, such as its folder or its rules file."""

    def diagnose(self, project: Project, probe: Probe) -> Iterable[Diagnosis]:
        """Return diagnoses: whether the agent's hooks refuse `probe`, and anything that keeps them from running."""


def has_any(project: Project, *names: str) -> bool:
    """Return whether the project has one of these files or folders."""
    return any(os.path.exists(os.path.join(project.root, name)) for name in names)
