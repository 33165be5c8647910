"""What an agent provides so that `init`, `uninstall` and `doctor` can handle it."""

from collections.abc import Iterable
from typing import Protocol

from tacitlint.core.project import Project
from tacitlint.install.diagnosis import Diagnosis
from tacitlint.install.probe import Probe
from tacitlint.install.report import Report


class AgentInstaller(Protocol):
    """Manages tacitlint's hooks and skills in the files of one agent."""

    def validate(self, project: Project) -> None:
        """Raise a UserError if a file that `install` edits cannot be read. Write nothing."""

    def install(self, project: Project, report: Report) -> None:
        """Add what is missing or out of date, keep other hooks, and record each change in `report`."""

    def uninstall(self, project: Project, report: Report) -> None:
        """Remove what `install` added, and record each change in `report`."""

    def is_installed(self, project: Project) -> bool:
        """Return whether the settings that the team shares have our hooks, of any version."""

    def diagnose(self, project: Project, probe: Probe) -> Iterable[Diagnosis]:
        """Return diagnoses: whether the agent's hooks refuse `probe`, and anything that keeps them from running."""
