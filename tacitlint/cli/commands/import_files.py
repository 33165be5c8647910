"""`tacitlint import`."""

import os
from collections import Counter

import click

from tacitlint.cli import output, refusals
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.promote.importers.imported import KNOWN, REFUSED, Imported
from tacitlint.promote.importers.run import import_paths


@click.command("import")
@click.argument("paths", nargs=-1, required=True, type=click.Path())
@click.option(
    "--folder",
    type=click.Path(exists=True, file_okay=False),
    help="The folder in which ast-grep is run. Its rules apply there, and their globs start there.",
)
@output.dry_run_option
@output.format_option()
def import_files(paths: tuple[str, ...], folder: str | None, dry_run: bool, output_format: str) -> None:
    """Bring in lessons files as papercuts, and ast-grep and hookify rules as checks."""
    project = Project.find()
    if folder:
        folder = _from_root(project, folder)
    results = import_paths(project, paths, folder, dry_run)
    if output_format == "json":
        output.print_json({"imported": [result._asdict() for result in results]})
    else:
        _print_results(results)
        if dry_run:
            output.say("Nothing was written.")
    reasons_for_refusal = [result.note for result in results if result.outcome == REFUSED]
    refusals.exit_if_any(reasons_for_refusal)


def _from_root(project: Project, folder: str) -> str:
    """Return `folder` relative to the project's root, or "" for the root. Raise a UserError if it is outside."""
    if os.path.samefile(folder, project.root):
        return ""
    if relative := project.relative(folder):
        return relative
    raise UserError(f"--folder {folder} is outside the project.")


def _print_results(results: list[Imported]) -> None:
    """Print the totals by outcome, after a line for each item that is neither known nor refused."""
    for result in results:
        if result.outcome not in (KNOWN, REFUSED):
            output.say(f"{result.outcome:<8}  {result.name}: {result.note}")
    totals = Counter(result.outcome for result in results)
    summary = ", ".join(f"{number} {outcome}" for outcome, number in totals.items())
    output.say(f"{summary or 'Nothing found'}.")
