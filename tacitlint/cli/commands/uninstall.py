"""`tacitlint uninstall`."""

import click

from tacitlint.cli import output
from tacitlint.cli.agent_option import agent_option, all_installers
from tacitlint.core.project import Project
from tacitlint.install import installation


@click.command()
@agent_option("Remove only what this agent has, and keep the git hooks; may be repeated.")
def uninstall(agent_names: tuple[str, ...]) -> None:
    """Remove the hooks. Lessons, checks and settings stay."""
    project = Project.find()
    installers = all_installers()
    if agent_names:
        named = [installer for name, installer in installers.items() if name in agent_names]
        others = [installer for name, installer in installers.items() if name not in agent_names]
        plan = installation.plan_uninstall_agents(project, named, others)
    else:
        plan = installation.plan_uninstall(project, list(installers.values()))
    plan.apply()
    changes = [step.describe(is_done=True) for step in plan.steps]
    output.say("\n".join(changes + plan.notes) or "Nothing was installed.")
