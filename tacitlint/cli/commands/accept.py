"""`tacitlint accept`."""

import click

from tacitlint.cli import completion, output
from tacitlint.core.project import Project
from tacitlint.learn.candidates import Candidates


@click.command()
@click.argument("candidate_id", metavar="ID", shell_complete=completion.lessons)
@click.option(
    "--new", "as_new", is_flag=True, help="Keep it as a lesson of its own, though it is close to another."
)
@output.format_option()
def accept(candidate_id: str, as_new: bool, output_format: str) -> None:
    """Move a candidate into the store, with its hits logged."""
    captured = Candidates(Project.require()).accept(candidate_id, as_new)
    output.result(output_format, captured.as_json(), captured.as_lines())
