"""Install tacitlint's hooks and MCP server for Codex."""

from collections.abc import Iterable

from tacitlint.agents.codex import config_file, doctor, folders, trust
from tacitlint.agents.codex.settings import HOOKS
from tacitlint.core.project import Project
from tacitlint.install.agent_installer import has_any
from tacitlint.install.diagnosis import Diagnosis
from tacitlint.install.plan import Plan
from tacitlint.install.probe import Probe


class CodexInstaller:
    """The `AgentInstaller` of Codex. It never grants trust: that is the user's decision."""

    skills_folder = ".agents/skills"

    def install(self, project: Project, plan: Plan) -> None:
        if not HOOKS.is_current(project):
            plan.manual_steps.append(f"Codex skips hooks in silence until you {trust.HOW_TO_TRUST}.")
        checkout = trust.main_checkout(project)
        if checkout.root != project.root and not HOOKS.is_installed(checkout):
            plan.manual_steps.append(
                f"In a linked worktree Codex runs the main checkout's {HOOKS.file}, "
                f"so run `tacitlint init --agent codex` in {checkout.root} too."
            )
        HOOKS.install(project, plan)
        config_file.add_server(project, plan)

    def uninstall(self, project: Project, plan: Plan) -> None:
        HOOKS.uninstall(project, plan)
        config_file.remove_server(project, plan)

    def is_installed(self, project: Project) -> bool:
        return HOOKS.is_installed(project) or HOOKS.is_installed(trust.main_checkout(project))

    def is_used(self, project: Project) -> bool:
        return has_any(project, folders.FOLDER)  # AGENTS.md does not count, since most agents read it

    def diagnose(self, project: Project, probe: Probe) -> Iterable[Diagnosis]:
        return doctor.diagnose(project, probe)
