"""Reading the lessons."""

import click

from tacitlint.cli import output
from tacitlint.core.project import Project
from tacitlint.papercuts import fields
from tacitlint.papercuts.store import Store, read_outside
from tacitlint.render.terminal import count, shorten


@click.command("list")
@click.option("--from", "source", metavar="FILE", type=click.Path(), help="Read any lessons file instead.")
@output.format_option()
def list_lessons(source: str | None, output_format: str) -> None:
    """List the lessons, most hit first."""
    papercuts = read_outside(Project.find(), source) if source else Store.of(Project.require()).load()
    papercuts.sort(key=lambda own: -own.hits)
    if output_format == "json":
        keys = ("id", "text", "hits", "state", "file", "paths")
        rows = [
            {key: getattr(own, key) for key in keys} | {"line": own.lesson.start + 1} for own in papercuts
        ]
        output.print_json({"papercuts": rows})
        return
    width = max((len(own.id) for own in papercuts), default=0)
    for own in papercuts:
        output.say(
            f"{own.hits:>3}  {own.state:<9}  {own.id:<{width}}  {shorten(fields.summary(own.text), 70)}"
        )
    output.say(f"{count(len(papercuts), 'lesson')}.")
