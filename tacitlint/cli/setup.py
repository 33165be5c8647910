"""Wiring the gates."""

import shlex

import click

from tacitlint.cli.output import remark, say
from tacitlint.core.project import Project
from tacitlint.install import wiring


@click.command()
def init() -> None:
    """Make the folders, and wire Claude Code and the git hooks."""
    report = wiring.init(Project.find())
    say("\n".join(report.done) or "Everything was already wired.")
    if report.to_stage:
        say(f"\nTo share this with your team: git add {shlex.join(report.to_stage)}")
    for line in report.to_do:
        remark(line)
