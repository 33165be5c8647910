"""`tacitlint init`."""

import os
import shlex

import click

from tacitlint.agents.all_agents import DEFAULT_AGENT
from tacitlint.cli import output
from tacitlint.cli.agent_option import agent_option, all_installers
from tacitlint.core.project import Project
from tacitlint.install import installation
from tacitlint.install.agent_installer import AgentInstaller


@click.command()
@agent_option(
    "Install for this agent; may be repeated. By default: claude, and those that the repository uses."
)
@click.option("--dry-run", is_flag=True, help="Say what would change, and write nothing.")
@click.option("--no-git-hooks", is_flag=True, help="Leave the git hooks and their managers' files alone.")
def init(agent_names: tuple[str, ...], dry_run: bool, no_git_hooks: bool) -> None:
    """Make the folders, and install the agents' hooks and the git hooks."""
    if dry_run:
        # A dry run must write nothing, but reading the settings writes a cache in TACITLINT_HOME.
        # Point that variable at a place where nothing can be written.
        os.environ["TACITLINT_HOME"] = os.devnull
    project = Project.find()
    installers = _choose_installers(project, agent_names)
    plan = installation.plan_install(project, installers, with_git_hooks=not no_git_hooks)
    if not dry_run:
        plan.apply()

    changes = [step.describe(is_done=not dry_run) for step in plan.steps]
    output.say("\n".join(changes + plan.notes) or "Everything was already installed.")
    if plan.files_to_stage and not dry_run:
        output.say(f"\nTo share this with your team: git add {shlex.join(plan.files_to_stage)}")
    for manual_step in plan.manual_steps:
        output.remark(manual_step)


def _choose_installers(project: Project, agent_names: tuple[str, ...]) -> list[AgentInstaller]:
    """Return the installers of the named agents. With no names: the default agent, and any used or installed."""
    installers = all_installers()
    if agent_names:
        return [installer for name, installer in installers.items() if name in agent_names]
    return [
        installer
        for name, installer in installers.items()
        if name == DEFAULT_AGENT or installer.is_used(project) or installer.is_installed(project)
    ]
