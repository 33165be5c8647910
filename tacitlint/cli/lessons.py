"""Reading the lessons."""

import dataclasses
import os
import sys
import textwrap

import click

from tacitlint.cli import completion, output
from tacitlint.core import files
from tacitlint.core.project import Project
from tacitlint.lint import load_checks
from tacitlint.papercuts import fields, log
from tacitlint.papercuts.store import Store, named, read_outside
from tacitlint.render.terminal import count, shorten


@click.command("list")
@click.option("--from", "source", metavar="FILE", type=click.Path(), help="Read any lessons file instead.")
@click.option("--global", "is_global", is_flag=True, help="The global lessons instead.")
@output.format_option()
def list_lessons(source: str | None, is_global: bool, output_format: str) -> None:
    """List the lessons, most hit first."""
    if source:
        papercuts = read_outside(Project.find(), source)
    else:
        papercuts = (Store.personal() if is_global else Store.of(Project.require())).load()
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


@click.command()
@click.argument("name", metavar="ID", shell_complete=completion.lessons)
def explain(name: str) -> None:
    """Show a lesson, its hits and their sources, and its check with the evidence that it passed."""
    project = Project.require()
    store = Store.of(project)
    papercuts = store.load()
    file, check = load_checks.read_by_id(project).get(name, ("", None))
    if name not in {own.id for own in papercuts} and name in {own.id for own in Store.personal().load()}:
        store = Store.personal()
        papercuts = store.load()
    if check is None or name in {own.id for own in papercuts}:
        own = named(papercuts, name)
        output.say(f"{own.id}: {own.state}, {count(own.hits, 'hit')} ({own.place})\n")
        output.say(textwrap.indent(own.text, "  ") + "\n")
        for entry in store.log.entries.get(name, []):
            details = [
                str(entry[key]) for key in ("source", "why", "reason", "global", "local") if entry.get(key)
            ]
            adopted = [f"{entry.get('hits')} earlier"] if entry.get("event") == log.ADOPTED else []
            output.say(
                f"  {str(entry.get('time'))[:10]}  {entry.get('event')!s:<8}  {' '.join(adopted + details)}".rstrip()
            )
    if check is not None:
        output.say(
            f"\n{file}:\n\n{textwrap.indent(check.decode('utf-8', 'replace'), '  ')}".replace("\r\n", "\n")
        )


@click.command()
@click.option(
    "--html",
    "page",
    metavar="[FILE]",
    is_flag=False,
    flag_value="tacitlint-report.html",
    help="Write one self-contained page; `-` for stdout.  [default: tacitlint-report.html]",
)
@output.format_option()
def report(page: str | None, output_format: str) -> None:
    """Show what is hit most, what the checks stop, and what needs attention."""
    from tacitlint.learn import scoreboard
    from tacitlint.render import scores

    board = scoreboard.of(Project.require())
    if page == "-":
        click.echo(scores.as_html(board).encode("utf-8", "replace"))
    elif page:
        target = files.within(*os.path.split(os.path.abspath(page)))  # a link may not lead it away
        files.write_bytes(target, scores.as_html(board).encode("utf-8", "replace"))
        output.say(f"Wrote {page}.")
    else:
        output.result(output_format, dataclasses.asdict(board), scores.as_lines(board))
    output.print_problems(board.problems)
    sys.exit(2 if board.problems else 0)
