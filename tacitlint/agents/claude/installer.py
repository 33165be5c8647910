"""Install tacitlint's hooks and skills for Claude Code."""

from collections.abc import Iterable

from tacitlint.agents.claude import doctor, settings
from tacitlint.agents.claude.settings import LOCAL_FILE, SHARED_FILE
from tacitlint.core import files
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.install import skills
from tacitlint.install.diagnosis import Diagnosis
from tacitlint.install.probe import Probe
from tacitlint.install.report import Report

_SKILLS_FOLDER = ".claude/skills"


class ClaudeInstaller:
    """The `AgentInstaller` of Claude Code."""

    def validate(self, project: Project) -> None:
        for file in (SHARED_FILE, LOCAL_FILE):
            settings.read(project.path(file))  # raises a UserError if the file is not valid

    def install(self, project: Project, report: Report) -> None:
        if settings.install_hooks(project.path(SHARED_FILE)):
            report.add_change(f"Installed Claude Code's hooks in {SHARED_FILE}.", file_to_stage=SHARED_FILE)
        if settings.install_hooks(project.path(LOCAL_FILE)):
            report.add_change(f"Installed the hooks for launches from a subfolder in {LOCAL_FILE}.")
        Git(project.root).exclude(LOCAL_FILE)  # the file is personal, so have git ignore it in this clone
        skills.install(project, _SKILLS_FOLDER, report)

    def uninstall(self, project: Project, report: Report) -> None:
        for file in (SHARED_FILE, LOCAL_FILE):
            if settings.uninstall_hooks(project.path(file)):
                report.add_change(f"Removed our hooks from {file}.")
        skills.uninstall(project, _SKILLS_FOLDER, report)

    def is_installed(self, project: Project) -> bool:
        return "tacitlint" in files.read_text(project.path(SHARED_FILE))

    def diagnose(self, project: Project, probe: Probe) -> Iterable[Diagnosis]:
        return doctor.diagnose(project, probe)
