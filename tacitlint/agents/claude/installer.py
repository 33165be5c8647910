"""Install tacitlint's hooks for Claude Code."""

from collections.abc import Iterable
from functools import partial

from tacitlint.agents.claude import doctor, plugin
from tacitlint.agents.claude.settings import LOCAL, SHARED
from tacitlint.core.errors import UserError
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.install.agent_installer import has_any
from tacitlint.install.diagnosis import Diagnosis
from tacitlint.install.plan import Plan
from tacitlint.install.probe import Probe


class ClaudeInstaller:
    """The `AgentInstaller` of Claude Code. Its MCP server comes with the plugin."""

    skills_folder = ".claude/skills"

    def install(self, project: Project, plan: Plan) -> None:
        SHARED.install(project, plan)
        LOCAL.install(project, plan)
        # The local file is personal, so have git ignore it in this clone.
        # If `.claude` is a symlink, git knows the file by the path that the link leads to.
        resolved_path = project.relative(project.path(LOCAL.file))
        plan.actions.append(partial(Git(project.root).exclude, resolved_path or LOCAL.file))

    def uninstall(self, project: Project, plan: Plan) -> None:
        SHARED.uninstall(project, plan)
        LOCAL.uninstall(project, plan)

    def is_installed(self, project: Project) -> bool:
        if SHARED.is_installed(project) or LOCAL.is_installed(project):
            return True
        try:
            return plugin.find_enabled(project) is not None
        except UserError:  # a settings file is invalid, so Claude Code cannot read it either
            return False

    def is_used(self, project: Project) -> bool:
        return has_any(project, ".claude", "CLAUDE.md")

    def diagnose(self, project: Project, probe: Probe) -> Iterable[Diagnosis]:
        return doctor.diagnose(project, probe)
