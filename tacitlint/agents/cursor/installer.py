"""Install tacitlint's hooks and MCP server for Cursor."""

from collections.abc import Iterable

from tacitlint.agents.cursor import doctor
from tacitlint.agents.cursor.settings import HOOKS, MCP_SERVER
from tacitlint.core.project import Project
from tacitlint.install.agent_installer import has_any
from tacitlint.install.diagnosis import Diagnosis
from tacitlint.install.plan import Plan
from tacitlint.install.probe import Probe


class CursorInstaller:
    """The `AgentInstaller` of Cursor."""

    skills_folder = ".agents/skills"

    def install(self, project: Project, plan: Plan) -> None:
        HOOKS.install(project, plan)
        MCP_SERVER.install(project, plan)

    def uninstall(self, project: Project, plan: Plan) -> None:
        HOOKS.uninstall(project, plan)
        MCP_SERVER.uninstall(project, plan)

    def is_installed(self, project: Project) -> bool:
        return HOOKS.is_installed(project)

    def is_used(self, project: Project) -> bool:
        return has_any(project, ".cursor", ".cursorrules")

    def diagnose(self, project: Project, probe: Probe) -> Iterable[Diagnosis]:
        return doctor.diagnose(project, probe)
