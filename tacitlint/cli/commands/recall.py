"""`tacitlint recall`."""

import click

from tacitlint.cli import output, refusals
from tacitlint.cli.notes import describe_embedder, open_note_store
from tacitlint.core.project import Project
from tacitlint.learn.recall import DEFAULT_LIMIT, KINDS, find_nearest
from tacitlint.memory.ranking import Match
from tacitlint.memory.search import NOTE, note_summary
from tacitlint.render.terminal import shorten

_DESCRIPTION_WIDTH = 100


@click.command()
@click.argument("query")
@click.option("--limit", "-n", type=click.IntRange(1, 1000), default=DEFAULT_LIMIT, show_default=True)
@click.option("--kind", "kinds", type=click.Choice(KINDS), multiple=True, help="Only this kind.")
@click.option("--mmr", is_flag=True, help="Prefer results that differ from each other.")
@click.option("--rerank", is_flag=True, help="Reorder the best with the cross-encoder (English).")
@output.format_option()
def recall(
    query: str, limit: int, kinds: tuple[str, ...], mmr: bool, rerank: bool, output_format: str
) -> None:
    """Find the notes, lessons and instincts nearest to a query."""
    store = open_note_store(Project.find())
    results = find_nearest(store, query, limit, kinds or KINDS, mmr=mmr, rerank=rerank)
    lines = [_format_match(match) for match in results.matches]
    if not lines:
        lines.append("Nothing found.")
    lines.append(describe_embedder(results.status.embedder, results.status.notice))
    output.result(output_format, results.as_json(), lines)
    refusals.exit_if_any(results.problems)


def _format_match(match: Match) -> str:
    # A note is labelled with its type, such as "feedback". A lesson or an instinct is labelled with its kind.
    label = note_summary(match).type if match.kind == NOTE else match.kind
    description = shorten(match.document.details["description"], _DESCRIPTION_WIDTH)
    return f"{match.score:.2f}  {match.document.name} [{label}]  {description}"
