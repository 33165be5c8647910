"""`tacitlint report`."""

import dataclasses
import os
import sys

import click

from tacitlint.cli import output
from tacitlint.core import files
from tacitlint.core.project import Project
from tacitlint.learn import scoreboard
from tacitlint.render.report import as_html, as_markdown, as_text
from tacitlint.report import team


@click.command()
@click.option(
    "--html",
    "html_file",
    metavar="[FILE]",
    is_flag=False,
    flag_value="tacitlint-report.html",  # the value of a bare `--html`
    help="Write one self-contained page; `-` for stdout.  [default: tacitlint-report.html]",
)
@click.option("--commits", type=click.IntRange(1), default=200, show_default=True, help="How many to replay.")
@output.format_option("markdown")
def report(html_file: str | None, commits: int, output_format: str) -> None:
    """Show the team's rules, old findings and waivers, and what the checks stop."""
    project = Project.require()
    board = scoreboard.build(project)  # from this machine's records
    team_report = team.build(project, commits)  # from HEAD and its history, so the same in every clone
    uncommitted = team.uncommitted_definitions(project)
    if html_file:
        _write_html(as_html.render(team_report, board, uncommitted), html_file)
    elif output_format == "json":
        team_keys = {"team": dataclasses.asdict(team_report), "uncommitted": uncommitted}
        output.print_json(dataclasses.asdict(board) | team_keys)
    elif output_format == "markdown":
        output.say(as_markdown.render(team_report))
        output.print_notices(f"the changes to {path} count once they are committed." for path in uncommitted)
    else:
        click.echo(as_text.render(team_report, board, uncommitted, output.paint()))
    output.print_problems(board.problems)
    sys.exit(2 if board.problems else 0)


def _write_html(text: str, html_file: str) -> None:
    """Write the page to `html_file`, or to stdout if that is "-"."""
    page = text.encode("utf-8", "replace")
    if html_file == "-":
        click.echo(page)
        return
    # The repository may hold a symlink of this name. `safe_path` raises if the link leads out of `folder`.
    folder, name = os.path.split(os.path.abspath(html_file))
    files.write_bytes(files.safe_path(folder, name), page)
    output.say(f"Wrote {html_file}.")
