"""`tacitlint demote`."""

import click

from tacitlint.cli import completion, output
from tacitlint.core.project import Project
from tacitlint.lint import examples, unloaded_checks
from tacitlint.promote import demotion


@click.command()
@click.argument("check_id", metavar="ID", shell_complete=completion.checks)
@click.option("--reason", default="It blocked correct code.", help="Why, for the check file.")
@click.option("--example", help="The wrongly blocked code or command.  [default: what it last blocked here]")
def demote(check_id: str, reason: str, example: str | None) -> None:
    """Make a check that blocked wrongly a warning."""
    project = Project.require()
    unloaded_checks.require_in_reach(project)  # stops if checks are not on disk, as in a sparse checkout
    kept_example = demotion.demote(project, check_id, reason, example)
    output.say(f"{check_id} is now a warning.")
    if kept_example is None:  # no blocked code was added to what the check must pass
        output.say(
            "No block of it is on record here, or only one of a secret. "
            "Run this again with --example to keep the code that it blocked."
        )
    else:
        output.say(f"Before it blocks again it must pass {examples.quote(kept_example)}.")
