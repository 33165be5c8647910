"""`tacitlint init`."""

import shlex

import click

from tacitlint.agents.all_agents import AGENTS
from tacitlint.cli import output
from tacitlint.core.project import Project
from tacitlint.install import installation


@click.command()
def init() -> None:
    """Make the folders, and install the agent's hooks and the git hooks."""
    installers = [agent.installer() for agent in AGENTS.values()]
    report = installation.install(Project.find(), installers)
    output.say("\n".join(report.changes) or "Everything was already installed.")
    if report.files_to_stage:
        output.say(f"\nTo share this with your team: git add {shlex.join(report.files_to_stage)}")
    for step in report.manual_steps:
        output.remark(step)
