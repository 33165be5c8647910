"""`tacitlint classify`."""

from typing import Any

import click

from tacitlint.cli import output, refusals
from tacitlint.cli.notes import describe_embedder
from tacitlint.core.project import Project
from tacitlint.papercuts import nearest
from tacitlint.render.terminal import shorten

_DESCRIPTION_WIDTH = 80


@click.command()
@click.argument("text")
@output.format_option()
def classify(text: str, output_format: str) -> None:
    """Tell which known lesson a review comment may be."""
    report = nearest.classify(Project.find(), text)
    if report["results"]:
        lines = [_format_result(result) for result in report["results"]]
    elif report["empty"]:  # there are no lessons to search
        lines = ["The store is empty: there is no lesson yet."]
    else:
        lines = ["No lesson shares a word with it."]
    lines.append(describe_embedder(report["embedder"], report["notice"]))
    output.result(output_format, report, lines)
    refusals.exit_if_any(report["problems"])


def _format_result(result: dict[str, Any]) -> str:
    """Return a line with a lesson's probability, similarity to the comment, id and description."""
    # Without an embedding model there is no cosine, only the score of the search by words, BM25.
    measure = "bm25" if result["cosine"] is None else "cosine"
    description = shorten(result["description"], _DESCRIPTION_WIDTH)
    return f"{result['probability']:4.0%}  {measure} {result[measure]:.2f}  {result['name']}  {description}"
