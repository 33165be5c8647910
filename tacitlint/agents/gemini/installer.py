"""Install tacitlint's hooks and MCP server for Gemini CLI."""

from collections.abc import Iterable

from tacitlint.agents.gemini import doctor
from tacitlint.agents.gemini.folders import SETTINGS_FILE
from tacitlint.agents.gemini.settings import HOOKS, MCP_SERVER
from tacitlint.core.project import Project
from tacitlint.install.agent_installer import has_any
from tacitlint.install.diagnosis import Diagnosis
from tacitlint.install.plan import Plan
from tacitlint.install.probe import Probe


class GeminiInstaller:
    """The `AgentInstaller` of Gemini CLI."""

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
        # `.gemini` alone is no sign, since Gemini's reviewer of pull requests keeps its files there too.
        return has_any(
            project, "GEMINI.md", SETTINGS_FILE, ".gemini/commands", ".gemini/skills", ".geminiignore"
        )

    def diagnose(self, project: Project, probe: Probe) -> Iterable[Diagnosis]:
        return doctor.diagnose(project, probe)
