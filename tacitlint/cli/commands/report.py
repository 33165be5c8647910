"""`tacitlint report`."""

import dataclasses
import os
import sys

import click

from tacitlint.cli import output
from tacitlint.core import files
from tacitlint.core.project import Project
from tacitlint.learn import scoreboard
from tacitlint.learn.scoreboard import Scoreboard
from tacitlint.render import scores


@click.command()
@click.option(
    "--html",
    "html_file",
    metavar="[FILE]",
    is_flag=False,
    flag_value="tacitlint-report.html",  # the value of a bare `--html`
    help="Write one self-contained page; `-` for stdout.  [default: tacitlint-report.html]",
)
@output.format_option()
def report(html_file: str | None, output_format: str) -> None:
    """Show what is hit most, what the checks stop, and what needs attention."""
    board = scoreboard.build(Project.require())
    if html_file:
        _write_html(board, html_file)
    else:
        output.result(output_format, dataclasses.asdict(board), scores.as_lines(board))
    output.print_problems(board.problems)
    sys.exit(2 if board.problems else 0)


def _write_html(board: Scoreboard, html_file: str) -> None:
    page = scores.as_html(board).encode("utf-8", "replace")
    if html_file == "-":
        click.echo(page)
        return
    # The repository may hold a symlink of this name. `safe_path` raises if it leads out of its folder.
    folder, name = os.path.split(os.path.abspath(html_file))
    files.write_bytes(files.safe_path(folder, name), page)
    output.say(f"Wrote {html_file}.")
