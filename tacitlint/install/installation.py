"""The steps of `init` and `uninstall`."""

import os
from collections.abc import Sequence
from functools import partial

from tacitlint.core.errors import UserError
from tacitlint.core.git import Git
from tacitlint.core.project import LOCK_FILE, Project
from tacitlint.core.roots import SETTINGS_FILE
from tacitlint.install import git_gates, locate, skills
from tacitlint.install.agent_installer import AgentInstaller
from tacitlint.install.plan import Plan, Verb


def plan_install(project: Project, installers: Sequence[AgentInstaller], with_git_hooks: bool) -> Plan:
    """Return the plan that creates the project's settings and folders, and installs the gates."""
    git_dir = project.git_dir
    if git_dir is None:
        raise UserError(f"{project.root} is not a git repository. Run `git init` first.")

    plan = Plan()
    # The hooks find tacitlint's executables through links in the git folder.
    plan.actions.append(partial(locate.link, git_dir))
    _plan_settings_and_folders(project, plan)
    for installer in installers:
        installer.install(project, plan)
    for folder in _skills_folders(project, installers).values():
        skills.install(project, folder, plan)
    if with_git_hooks:
        git_gates.install(project, plan)
    else:
        git_gates.decline(project, plan)  # records the choice, so that `doctor` does not fail for it

    git = Git(project.root)
    if plan.files_to_stage:  # hooks that reach the team without the checks would stop nothing
        plan.files_to_stage += _uncommitted_checks_and_settings(project, git)
    plan.files_to_stage = _stageable(project, git, plan.files_to_stage)
    return plan


def _stageable(project: Project, git: Git, names: list[str]) -> list[str]:
    """Return the files in a form that `git add` accepts: symlinks resolved, and no ignored or outside file."""
    real_names = [project.relative(os.path.join(project.root, name)) for name in names]
    return [name for name in real_names if name and not git.is_ignored(name)]


def _uncommitted_checks_and_settings(project: Project, git: Git) -> list[str]:
    """Return which of the settings file, the lock and the checks folder exist and have uncommitted changes."""
    dirty_paths = git.dirty_paths()
    return [
        name
        for name in (SETTINGS_FILE, LOCK_FILE, project.checks_folder)
        if os.path.exists(f"{project.root}/{name}")
        and any(path == name or path.startswith(f"{name}/") for path in dirty_paths)
    ]


def plan_uninstall(project: Project, installers: Sequence[AgentInstaller]) -> Plan:
    """Return the plan that removes every gate. Lessons, checks and settings are the user's, and stay."""
    plan = plan_uninstall_agents(project, installers, others=[])
    git_gates.uninstall(project, plan)
    if project.git_dir:  # remove the links through which the hooks found tacitlint's executables
        plan.actions.append(partial(locate.unlink, project.git_dir))
    return plan


def plan_uninstall_agents(
    project: Project, installers: Sequence[AgentInstaller], others: Sequence[AgentInstaller]
) -> Plan:
    """Return the plan that removes tacitlint from the agents of `installers`.

    Agents can share a skills folder. The skills stay if an agent in `others` has tacitlint and uses that folder.
    """
    plan = Plan()
    for installer in installers:
        installer.uninstall(project, plan)
    still_used = _skills_folders(project, [other for other in others if other.is_installed(project)])
    for real_path, folder in _skills_folders(project, installers).items():
        if real_path not in still_used:
            skills.uninstall(project, folder, plan)
    return plan


def _skills_folders(project: Project, installers: Sequence[AgentInstaller]) -> dict[str, str]:
    """Map the real path of each agent's skills folder to the folder's name in the project.

    One agent's folder is often a symlink to another's. The two then share one key.
    """
    folders: dict[str, str] = {}
    for installer in installers:
        real_path = os.path.realpath(os.path.join(project.root, installer.skills_folder))
        folders.setdefault(real_path, installer.skills_folder)
    return folders


def _plan_settings_and_folders(project: Project, plan: Plan) -> None:
    if not project.settings.file:  # neither our own file nor `pyproject.toml` has settings
        write_default_settings = project.opt_in
        plan.add(Verb.WRITE, SETTINGS_FILE, write_default_settings, file_to_stage=SETTINGS_FILE)
    for folder in (project.papercuts_folder, project.checks_folder):
        path = project.path(folder)
        if not os.path.isdir(path):
            plan.add(Verb.MAKE, f"{folder}/", partial(os.makedirs, path, exist_ok=True))
