"""Printing for the commands. Results go to stdout, and everything else to stderr."""

import json
import os
import sys
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import click

from tacitlint.render import terminal

Command = TypeVar("Command", bound=Callable[..., Any])

dry_run_option = click.option("--dry-run", is_flag=True, help="Show what would happen, and write nothing.")


def format_option(*extra_formats: str) -> Callable[[Command], Command]:
    """Return the `--format` option, which offers text, JSON and any `extra_formats`."""
    choices = click.Choice(["text", "json", *extra_formats])
    return click.option(
        "--format", "output_format", type=choices, default="text", help="The output's format."
    )


def paint() -> terminal.Paint:
    """Return the `Paint` that styles text for stdout. It colours only on a terminal, and not if NO_COLOR is set."""
    return terminal.Paint(in_colour=sys.stdout.isatty() and not os.environ.get("NO_COLOR"))


def say(text: str) -> None:
    """Print text to stdout, with its control characters made harmless."""
    click.echo(terminal.safe(text))


def remark(text: str) -> None:
    """Print text to stderr, with its control characters made harmless."""
    click.echo(terminal.safe(text), err=True)


def print_exactly(text: str) -> None:
    """Print text byte for byte into a pipe or a file. On a terminal, control characters are made harmless."""
    if sys.stdout.isatty():
        click.echo(terminal.safe(text.replace("\r\n", "\n")), nl=False)
    else:
        # Bytes that are not UTF-8 were read as surrogates, which this turns back into the same bytes.
        click.echo(text.encode("utf-8", "surrogateescape"), nl=False)


def print_json(value: object) -> None:
    click.echo(json.dumps(value))


def print_problems(problems: Iterable[str]) -> None:
    for problem in problems:
        remark(f"error: {terminal.safe_line(problem)}")


def print_notices(notices: Iterable[str]) -> None:
    """Print each distinct notice once."""
    for notice in dict.fromkeys(notices):
        remark(f"note: {terminal.safe_line(notice)}")


def result(output_format: str, value: object, lines: Iterable[str]) -> None:
    """Print a command's result: `value` if the format is JSON, and otherwise `lines`."""
    if output_format == "json":
        print_json(value)
    else:
        say("\n".join(lines))
