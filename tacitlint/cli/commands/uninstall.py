"""`tacitlint uninstall`."""

import click

from tacitlint.agents.claude.installer import ClaudeInstaller
from tacitlint.cli import output
from tacitlint.core.project import Project
from tacitlint.install import installation


@click.command()
def uninstall() -> None:
    """Remove the hooks. Lessons, checks and settings stay."""
    report = installation.uninstall(Project.find(), [ClaudeInstaller()])
    output.say("\n".join(report.changes) or "Nothing was installed.")
