"""`tacitlint init`."""

import os
import shlex

import click

from tacitlint.agents.all_agents import AGENTS
from tacitlint.cli import output
from tacitlint.core.project import Project
from tacitlint.install import installation


@click.command()
@click.option("--dry-run", is_flag=True, help="Say what would change, and write nothing.")
@click.option("--no-git-hooks", is_flag=True, help="Leave the git hooks and their managers' files alone.")
def init(dry_run: bool, no_git_hooks: bool) -> None:
    """Make the folders, and install the agent's hooks and the git hooks."""
    if dry_run:
        # Reading the settings would write a cache in tacitlint's data folder, so name one that cannot be written.
        os.environ["TACITLINT_HOME"] = os.devnull
    installers = [agent.installer() for agent in AGENTS.values()]
    plan = installation.plan_install(Project.find(), installers, with_git_hooks=not no_git_hooks)
    if not dry_run:
        plan.apply()

    changes = [step.describe(is_done=not dry_run) for step in plan.steps]
    output.say("\n".join(changes + plan.notes) or "Everything was already installed.")
    if plan.files_to_stage and not dry_run:
        output.say(f"\nTo share this with your team: git add {shlex.join(plan.files_to_stage)}")
    for manual_step in plan.manual_steps:
        output.remark(manual_step)
