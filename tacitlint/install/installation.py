"""The steps of `init` and `uninstall`."""

import os
from collections.abc import Sequence

from tacitlint.core.errors import UserError
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.core.roots import SETTINGS_FILE
from tacitlint.install import git_gates, locate, pre_commit_config
from tacitlint.install.agent_installer import AgentInstaller
from tacitlint.install.report import Report

_LEFTHOOK_CONFIG_FILES = ("lefthook.yml", ".lefthook.yml")
_LEFTHOOK_WARNING = (
    "`lefthook install` would replace these git hooks. Have lefthook run `tacitlint check --staged` at "
    "pre-commit, and `tacitlint gate pre-push` with `use_stdin: true` at pre-push."
)


def install(project: Project, installers: Sequence[AgentInstaller]) -> Report:
    """Create the project's settings and folders, and install every gate. Return what was done."""
    git_dir = project.git_dir
    if git_dir is None:
        raise UserError(f"{project.root} is not a git repository. Run `git init` first.")
    # A broken file must stop us before anything is written.
    for installer in installers:
        installer.validate(project)
    pre_commit_config.validate(project)

    report = Report()
    _create_settings_and_folders(project, report)
    locate.link(git_dir)  # the hooks find tacitlint's executables through links in the git folder
    for installer in installers:
        installer.install(project, report)
    git_gates.install(project, report)
    if report.changes and _uses_lefthook(project):
        report.changes.append(_LEFTHOOK_WARNING)

    git = Git(project.root)
    report.files_to_stage = [name for name in report.files_to_stage if not git.is_ignored(name)]
    return report


def uninstall(project: Project, installers: Sequence[AgentInstaller]) -> Report:
    """Remove every gate, and return what was done. Lessons, checks and settings are the user's, and stay."""
    report = Report()
    for installer in installers:
        installer.uninstall(project, report)
    git_gates.uninstall(project, report)
    if project.git_dir:
        locate.unlink(project.git_dir)  # removes the links to tacitlint's executables
    return report


def _create_settings_and_folders(project: Project, report: Report) -> None:
    wrote_settings = project.opt_in()
    if wrote_settings:
        report.add_change(f"Wrote {SETTINGS_FILE}.", file_to_stage=SETTINGS_FILE)
    for folder in (project.papercuts_folder, project.checks_folder):
        path = project.path(folder)
        if not os.path.isdir(path):
            os.makedirs(path, exist_ok=True)
            report.add_change(f"Made {folder}/.")


def _uses_lefthook(project: Project) -> bool:
    return any(os.path.exists(project.path(name)) for name in _LEFTHOOK_CONFIG_FILES)
