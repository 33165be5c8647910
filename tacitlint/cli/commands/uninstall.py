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
    plan = installation.plan_uninstall(Project.find(), installers)
    plan.apply()
    changes = [step.describe(is_done=True) for step in plan.steps]
    output.say("\n".join(changes) or "Nothing was installed.")
