"""Install tacitlint's hooks and skills for Claude Code."""

from collections.abc import Iterable
from functools import partial

from tacitlint.agents.claude import doctor, settings
from tacitlint.agents.claude.settings import LOCAL_FILE, SHARED_FILE
from tacitlint.core import files
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.install import skills
from tacitlint.install.diagnosis import Diagnosis
from tacitlint.install.plan import Plan, Verb
from tacitlint.install.probe import Probe

_SKILLS_FOLDER = ".claude/skills"


class ClaudeInstaller:
    """The `AgentInstaller` of Claude Code."""

    def install(self, project: Project, plan: Plan) -> None:
        shared_path = project.path(SHARED_FILE)
        if not settings.has_current_hooks(settings.read(shared_path)):
            write = partial(settings.install_hooks, shared_path)
            plan.add(Verb.INSTALL, f"Claude Code's hooks in {SHARED_FILE}", write, file_to_stage=SHARED_FILE)
        local_path = project.path(LOCAL_FILE)
        if not settings.has_current_hooks(settings.read(local_path)):
            write = partial(settings.install_hooks, local_path)
            plan.add(Verb.INSTALL, f"the hooks for launches from a subfolder in {LOCAL_FILE}", write)
        # The local file is personal, so have git ignore it in this clone.
        plan.actions.append(partial(Git(project.root).exclude, LOCAL_FILE))
        skills.install(project, _SKILLS_FOLDER, plan)

    def uninstall(self, project: Project, plan: Plan) -> None:
        for file in (SHARED_FILE, LOCAL_FILE):
            path = project.path(file)
            if settings.has_our_hooks(settings.read(path)):
                plan.add(Verb.REMOVE, f"our hooks from {file}", partial(settings.uninstall_hooks, path))
        skills.uninstall(project, _SKILLS_FOLDER, plan)

    def is_installed(self, project: Project) -> bool:
        # A search of the text also finds our plugin, and does not fail on a file that is not valid JSON.
        return "tacitlint" in files.read_text(project.path(SHARED_FILE))

    def diagnose(self, project: Project, probe: Probe) -> Iterable[Diagnosis]:
        return doctor.diagnose(project, probe)
