"""What the commands share: results go to stdout, everything else to stderr."""

import json
import os
import sys
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import click

from tacitlint.render import terminal

Command = TypeVar("Command", bound=Callable[..., Any])


def format_option(*more: str) -> Callable[[Command], Command]:
    choices = click.Choice(["text", "json", *more])
    return click.option(
        "--format", "output_format", type=choices, default="text", help="The output's format."
    )


def paint() -> terminal.Paint:
    return terminal.Paint(in_colour=sys.stdout.isatty() and not os.environ.get("NO_COLOR"))


def say(text: str) -> None:
    """Print text that may hold a user's words."""
    click.echo(terminal.safe(text))


def print_exactly(text: str) -> None:
    """Byte for byte into a pipe or a file, but never raw onto a terminal."""
    if sys.stdout.isatty():
        click.echo(terminal.safe(text.replace("\r\n", "\n")), nl=False)
    else:
        click.echo(text.encode("utf-8", "surrogateescape"), nl=False)


def remark(text: str) -> None:
    click.echo(terminal.safe(text), err=True)


def print_json(value: object) -> None:
    click.echo(json.dumps(value))


def print_problems(problems: Iterable[str]) -> None:
    for problem in problems:
        remark(f"error: {terminal.safe_line(problem)}")


def print_notices(notices: Iterable[str]) -> None:
    for notice in dict.fromkeys(notices):
        remark(f"note: {terminal.safe_line(notice)}")


def result(output_format: str, value: object, lines: Iterable[str]) -> None:
    """One result, for a program or for a person."""
    if output_format == "json":
        print_json(value)
    else:
        say("\n".join(lines))
