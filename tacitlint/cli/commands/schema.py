"""`tacitlint schema`."""

import json

import click

from tacitlint.lint import reference


@click.command()
@click.option("--format", "output_format", type=click.Choice(["json", "text"]), default="json")
def schema(output_format: str) -> None:
    """Print the format of check files, as a JSON Schema or as text."""
    if output_format == "json":
        click.echo(json.dumps(reference.json_schema(), indent=2))
    else:
        click.echo(reference.as_text())
