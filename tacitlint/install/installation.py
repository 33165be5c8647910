"""`init` and `uninstall`."""

import os
import shutil
import subprocess
from dataclasses import dataclass, field

from tacitlint.core import files
from tacitlint.core.errors import UserError
from tacitlint.core.git import Git
from tacitlint.core.project import SETTINGS_FILE, Project
from tacitlint.install import claude_settings, git_hooks, locate, pre_commit_config, skills


@dataclass
class Report:
    done: list[str] = field(default_factory=list)
    to_stage: list[str] = field(default_factory=list)
    to_do: list[str] = field(default_factory=list)  # gates that only the user can wire

    def add(self, changed: bool, what: str, shared_file: str | None = None) -> None:
        if changed:
            self.done.append(what)
            self.to_stage += [shared_file] if shared_file else []


def init(project: Project) -> Report:
    if project.git_dir is None:
        raise UserError(f"{project.root} is not a git repository. Run `git init` first.")
    git, report = Git(project.root), Report()
    uses_pre_commit = os.path.exists(project.path(pre_commit_config.NAME))
    for name in (claude_settings.SHARED, claude_settings.PERSONAL):  # fail before anything is written
        claude_settings.read(project, name)
    pre_commit_config.is_wired(project)

    report.add(project.opt_in(), f"Wrote {SETTINGS_FILE}.", SETTINGS_FILE)
    for folder in (project.papercuts, project.checks):
        report.add(not os.path.isdir(project.path(folder)), f"Made {folder}/.")
        os.makedirs(project.path(folder), exist_ok=True)
    locate.link(project.git_dir)
    shared, personal = claude_settings.SHARED, claude_settings.PERSONAL
    report.add(claude_settings.wire(project, shared), f"Wired Claude Code in {shared}.", shared)
    report.add(claude_settings.wire(project, personal), f"Wired launches from a subfolder in {personal}.")
    git.exclude(personal)
    for name in skills.install(project):
        report.add(True, f"Wrote the skill {name}.", name)
    if uses_pre_commit:
        name = pre_commit_config.NAME
        report.add(pre_commit_config.wire(project), f"Added the hook to {name}.", name)
    if not (uses_pre_commit and _install_pre_commit(project, git, report)):
        _wire_git_hook(project, git, "pre-commit", report)
    _wire_git_hook(project, git, "pre-push", report)
    if report.done and any(os.path.exists(project.path(name)) for name in ("lefthook.yml", ".lefthook.yml")):
        report.done.append(
            "`lefthook install` would replace these git hooks. Have lefthook run `tacitlint check --staged` at "
            "pre-commit, and `tacitlint gate pre-push` with `use_stdin: true` at pre-push."
        )
    report.to_stage = [name for name in report.to_stage if not git.is_ignored(name)]
    return report


def uninstall(project: Project) -> Report:
    """Take out the wiring. Lessons, checks and settings are the user's, and stay."""
    report = Report()
    for name in (claude_settings.SHARED, claude_settings.PERSONAL):
        report.add(claude_settings.unwire(project, name), f"Removed our hooks from {name}.")
    report.done += [f"Removed the skill {name}." for name in skills.remove(project)]
    report.add(pre_commit_config.unwire(project), f"Removed our entry from {pre_commit_config.NAME}.")
    if project.git_dir:
        hooks = git_hooks.folder(project, Git(project.root))
        # The pre-commit framework keeps a hook that it replaces as `.legacy`, and goes on running it.
        for name in ("pre-commit", "pre-push", "pre-commit.legacy", "pre-push.legacy"):
            report.add(bool(hooks and git_hooks.unwire(hooks, name)), f"Removed our part of the {name} hook.")
        locate.unlink(project.git_dir)
    return report


def runs_pre_commit(project: Project, git: Git) -> bool:
    """Whether the commit hook is the pre-commit framework's, or calls it."""
    text = files.read_text(os.path.join(git_hooks.folder(project, git) or git.path("hooks"), "pre-commit"))
    return any(sign in text for sign in ("hook-impl", "pre-commit run", "prek run"))


def _install_pre_commit(project: Project, git: Git, report: Report) -> bool:
    program = shutil.which("pre-commit")
    if program and not runs_pre_commit(project, git) and not git.config("core.hooksPath"):
        git_hooks.unwire(git.path("hooks"), "pre-commit")
        installed = (
            subprocess.run([program, "install"], cwd=project.root, capture_output=True).returncode == 0
        )
        report.add(installed, "Ran `pre-commit install`.")
    if is_running := runs_pre_commit(project, git):
        git_hooks.unwire(git.path("hooks"), "pre-commit.legacy")  # or each commit would be checked twice
    return is_running


def _wire_git_hook(project: Project, git: Git, name: str, report: Report) -> None:
    hooks = git_hooks.folder(project, git)
    if hooks is None:
        report.to_do.append(
            f"The {name} hook is NOT wired: core.hooksPath is {git.config('core.hooksPath')}, which other "
            "repositories share. Run `git config core.hooksPath .git/hooks` and `tacitlint init` again."
        )
        return
    changed = git_hooks.wire(hooks, name)
    path = project.relative(os.path.join(hooks, name)) or os.path.join(hooks, name)
    is_shared = not os.path.isabs(path) and not path.startswith(".git/")
    report.add(changed, f"Wired the git hook {path}.", path if is_shared else None)
    if changed and is_shared and os.path.lexists(os.path.join(hooks, name + git_hooks.SET_ASIDE)):
        report.to_stage.append(path + git_hooks.SET_ASIDE)
