"""`tacitlint remove`."""

import click

from tacitlint.cli import copying, output
from tacitlint.core.project import Project
from tacitlint.packs import pins, plan


@click.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@output.dry_run_option
@output.format_option()
def remove(names: tuple[str, ...], dry_run: bool, output_format: str) -> None:
    """Take out packs or library checks that `add` copied. A copy that was edited stays, without its pin."""
    project = Project.require()
    plans = [plan.for_removal(project, pins.require(project, name)) for name in dict.fromkeys(names)]
    copying.show_and_apply(project, plans, dry_run, output_format)
