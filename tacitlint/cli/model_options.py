"""The options with which `sync`, `promote` and `mine` ask a model."""

from collections.abc import Callable

import click

from tacitlint.cli import output
from tacitlint.llm.askers import Asker, FolderAsker, ProviderAsker


def model_options(
    max_calls: int | None, reads: str = "the lessons"
) -> Callable[[output.Command], output.Command]:
    """Return a decorator that adds `--draft`, `--requests`, `--model` and `--max-calls`.

    `max_calls` is the default of `--max-calls`, or None for no limit. `reads` names what the model is given.
    """
    options = [
        click.option(
            "--draft", is_flag=True, help=f"Have a model read {reads}, through an agent's command line."
        ),
        click.option(
            "--requests",
            metavar="DIR",
            type=click.Path(file_okay=False),
            help="Write the questions for a model to this folder, and read its answers there.",
        ),
        click.option(
            "--model",
            help="The model for --draft. By default sonnet for Claude Code, and otherwise the agent's own.",
        ),
        click.option(
            "--max-calls",
            type=click.IntRange(1),
            default=max_calls,
            show_default=True,
            help="Stop after this many calls. The next run goes on from there.",
        ),
    ]

    def decorate(command: output.Command) -> output.Command:
        # Decorators apply from the bottom up. Reversing makes `--help` show the options in the list's order.
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def make_asker(draft: bool, requests: str | None, model: str | None, max_calls: int | None) -> Asker | None:
    """Return the way of asking a model that the options select, or None if they select none.

    `--requests` exchanges files in a folder, and `--draft` calls an agent's command line. With both,
    `--requests` wins.
    """
    if requests:
        return FolderAsker(folder=requests)
    return ProviderAsker(model, max_calls, report=output.remark) if draft else None


def print_waiting(request_files: list[str]) -> None:
    output.say("These requests wait for answers. Have a fresh model answer each, and run this again:")
    for path in request_files:
        output.say(f"  {path}")


def exit_code(has_problems: bool, has_failures: bool) -> int:
    """Return 2 if the run could not do all its work, or else 1 if a check is wrong, or else 0."""
    if has_problems:
        return 2
    return 1 if has_failures else 0
