"""`tacitlint accept`."""

import sys

import click

from tacitlint.cli import completion, output
from tacitlint.cli.sitting import Sitting
from tacitlint.core.project import Project
from tacitlint.learn.candidates import acceptance
from tacitlint.render import candidates as render

_EXIT_INTERRUPTED = 130


@click.command()
@click.argument("candidate_id", metavar="[ID]", required=False, shell_complete=completion.lessons)
@click.option(
    "--new", "as_new", is_flag=True, help="Keep it as a lesson of its own, though it is close to another."
)
@output.format_option()
def accept(candidate_id: str | None, as_new: bool, output_format: str) -> None:
    """Move a candidate into the store, with its hits logged. With no ID, go through all that wait."""
    if candidate_id is not None:
        accepted = acceptance.accept(Project.require(), candidate_id, as_new)
        output.result(output_format, render.accepted_as_json(accepted), render.accepted_as_lines(accepted))
        return
    if as_new or output_format == "json" or not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise click.UsageError(
            "Missing argument 'ID'. `tacitlint mine` lists the ids. "
            "To go through all candidates, run `tacitlint accept` on a terminal, with no option."
        )
    try:
        Sitting(Project.require()).run()  # asks the user about each waiting candidate in turn
    except click.Abort:
        sys.exit(_EXIT_INTERRUPTED)
