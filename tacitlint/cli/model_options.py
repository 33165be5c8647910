"""The options with which `sync` and `promote` ask a model."""

from collections.abc import Callable

import click

from tacitlint.cli import output
from tacitlint.llm.askers import Asker, FolderAsker, ProviderAsker


def model_options(max_calls: int | None) -> Callable[[output.Command], output.Command]:
    options = [
        click.option(
            "--draft", is_flag=True, help="Have a model read the lessons, through an agent's command line."
        ),
        click.option(
            "--requests",
            metavar="DIR",
            type=click.Path(file_okay=False),
            help="Write the questions for a model to this folder, and read its answers there.",
        ),
        click.option("--model", default="sonnet", show_default=True, help="The model for --draft."),
        click.option(
            "--max-calls",
            type=click.IntRange(1),
            default=max_calls,
            show_default=True,
            help="Stop after this many calls. The next run goes on from there.",
        ),
    ]

    def decorate(command: output.Command) -> output.Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def make_asker(draft: bool, requests: str | None, model: str, max_calls: int | None) -> Asker | None:
    if requests:
        return FolderAsker(requests)
    return ProviderAsker(model, max_calls, output.remark) if draft else None


def describe_waiting(paths: list[str]) -> list[str]:
    lines = ["These requests wait for answers. Have a fresh model answer each, and run this again:"]
    return lines + [f"  {path}" for path in paths]
