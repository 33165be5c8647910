"""`tacitlint list`."""

import click

from tacitlint.cli import output
from tacitlint.core.project import Project
from tacitlint.papercuts import fields
from tacitlint.papercuts.papercut import Papercut
from tacitlint.papercuts.store import Store, read_outside
from tacitlint.render.terminal import count, shorten

_SUMMARY_WIDTH = 70


@click.command("list")
@click.option("--from", "source", metavar="FILE", type=click.Path(), help="Read any lessons file instead.")
@click.option("--global", "is_global", is_flag=True, help="The global lessons instead.")
@output.format_option()
def list_lessons(source: str | None, is_global: bool, output_format: str) -> None:
    """List the lessons, most hit first."""
    if source:
        papercuts = read_outside(Project.find(), source)  # a file that belongs to no store of lessons
    elif is_global:
        papercuts = Store.of_global_lessons().load()
    else:
        papercuts = Store.of(Project.require()).load()
    papercuts.sort(key=lambda papercut: papercut.hits, reverse=True)
    if output_format == "json":
        output.print_json({"papercuts": [_as_json(papercut) for papercut in papercuts]})
    else:
        _print_table(papercuts)


def _as_json(papercut: Papercut) -> dict[str, object]:
    return {
        "id": papercut.id,
        "text": papercut.text,
        "hits": papercut.hits,
        "state": papercut.state,
        "file": papercut.file,
        "paths": papercut.paths,
        "line": papercut.line,
    }


def _print_table(papercuts: list[Papercut]) -> None:
    id_width = max((len(papercut.id) for papercut in papercuts), default=0)
    for papercut in papercuts:
        summary = shorten(fields.summary(papercut.text), _SUMMARY_WIDTH)
        output.say(f"{papercut.hits:>3}  {papercut.state:<9}  {papercut.id:<{id_width}}  {summary}")
    output.say(f"{count(len(papercuts), 'lesson')}.")
