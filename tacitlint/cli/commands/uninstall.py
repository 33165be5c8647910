"""`tacitlint uninstall`."""

import click

from tacitlint.agents.all_agents import AGENTS
from tacitlint.cli import output
from tacitlint.core.project import Project
from tacitlint.install import installation


@click.command()
def uninstall() -> None:
    """Remove the hooks. Lessons, checks and settings stay."""
    installers = [agent.installer() for agent in AGENTS.values()]
    report = installation.uninstall(Project.find(), installers)
    output.say("\n".join(report.changes) or "Nothing was installed.")
