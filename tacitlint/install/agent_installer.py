"""What an agent provides so that `init`, `uninstall` and `doctor` can handle it."""

from collections.abc import Iterable
from typing import Protocol

from tacitlint.core.project import Project
from tacitlint.install.diagnosis import Diagnosis
from tacitlint.install.plan import Plan
from tacitlint.install.probe import Probe


class AgentInstaller(Protocol):
    """Manages tacitlint's hooks and skills in the files of one agent."""

    def install(self, project: Project, plan: Plan) -> None:
        """Plan to add what is missing or out of date, and to keep other hooks. Write nothing yet."""

    def uninstall(self, project: Project, plan: Plan) -> None:
        """Plan to remove what `install` added."""

    def is_installed(self, project: Project) -> bool:
        """Return whether the settings that the team shares have our hooks, of any version."""

    def diagnose(self, project: Project, probe: Probe) -> Iterable[Diagnosis]:
        """Return diagnoses: whether the agent's hooks refuse `probe`, and anything that keeps them from running."""
