"""Install tacitlint's hooks and MCP server for Copilot."""

from collections.abc import Iterable

from tacitlint.agents.copilot import doctor
from tacitlint.agents.copilot.settings import GITHUB_MCP, HOOKS, ROOT_MCP
from tacitlint.core.project import Project
from tacitlint.install.agent_installer import has_any
from tacitlint.install.diagnosis import Diagnosis
from tacitlint.install.plan import Plan
from tacitlint.install.probe import Probe


class CopilotInstaller:
    """The `AgentInstaller` of Copilot."""

    skills_folder = ".agents/skills"

    def install(self, project: Project, plan: Plan) -> None:
        HOOKS.install(project, plan)
        # The CLI ignores `.github/mcp.json` if the project has a `.mcp.json`.
        mcp_file = ROOT_MCP if has_any(project, ROOT_MCP.file) else GITHUB_MCP
        mcp_file.install(project, plan)

    def uninstall(self, project: Project, plan: Plan) -> None:
        HOOKS.uninstall(project, plan)
        GITHUB_MCP.uninstall(project, plan)
        ROOT_MCP.uninstall(project, plan)

    def is_installed(self, project: Project) -> bool:
        return HOOKS.is_installed(project)

    def is_used(self, project: Project) -> bool:
        names = ("copilot-instructions.md", "instructions", "copilot", "hooks", "agents", "mcp.json")
        return has_any(project, *(f".github/{name}" for name in names))

    def diagnose(self, project: Project, probe: Probe) -> Iterable[Diagnosis]:
        return doctor.diagnose(project, probe)
