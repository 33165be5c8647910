"""`tacitlint import`."""

from collections import Counter

import click

from tacitlint.cli import output, refusals
from tacitlint.core.project import Project
from tacitlint.promote.importers.run import KNOWN, REFUSED, Imported, import_paths


@click.command("import")
@click.argument("paths", nargs=-1, required=True, type=click.Path())
@output.format_option()
def import_files(paths: tuple[str, ...], output_format: str) -> None:
    """Bring in lessons files as papercuts, and hookify rules as checks."""
    results = import_paths(Project.find(), paths)
    if output_format == "json":
        output.print_json({"imported": [result._asdict() for result in results]})
    else:
        _print_results(results)
    reasons_for_refusal = [result.note for result in results if result.outcome == REFUSED]
    refusals.exit_if_any(reasons_for_refusal)


def _print_results(results: list[Imported]) -> None:
    for result in results:
        if result.outcome not in (KNOWN, REFUSED):  # those are only counted here
            output.say(f"{result.outcome:<8}  {result.name}: {result.note}")
    totals = Counter(result.outcome for result in results)
    summary = ", ".join(f"{number} {outcome}" for outcome, number in totals.items())
    output.say(f"{summary or 'Nothing found'}.")
