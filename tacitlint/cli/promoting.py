"""From lessons to checks."""

import sys

import click

from tacitlint.cli import output
from tacitlint.core.project import Project
from tacitlint.papercuts.papercut import ADVICE, CANDIDATE, PROMOTED
from tacitlint.papercuts.store import Store, named
from tacitlint.promote import pipeline
from tacitlint.render import promotion
from tacitlint.render.terminal import count


@click.command()
@click.argument("ids", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Every lesson, whatever its hits.")
@click.option("--dry-run", is_flag=True, help="Show what would happen, and write nothing.")
@output.format_option()
def promote(ids: tuple[str, ...], everything: bool, dry_run: bool, output_format: str) -> None:
    """Turn lessons with two or more hits into proven checks."""
    project = Project.require()
    papercuts = Store.of(project).load()
    least_hits = 0 if everything else project.settings["promote_at"]
    chosen = [named(papercuts, own) for own in ids] or [
        own
        for own in papercuts
        if own.hits >= least_hits
        and own.state not in (CANDIDATE, ADVICE)
        and not (own.state == PROMOTED and pipeline.has_check(own, project))
    ]
    outcomes = []
    for papercut in chosen:
        outcomes.append(outcome := pipeline.attempt(papercut, project))
        if not dry_run:
            pipeline.record(outcome, project)
        if output_format == "text":
            click.echo(promotion.describe(outcome, dry_run, output.paint()) + "\n")
    states = [outcome.state for outcome in outcomes]
    if output_format == "json":
        output.print_json({"lessons": [promotion.as_json(outcome) for outcome in outcomes]})
    elif outcomes:
        made = f"{count(states.count(PROMOTED), 'check')} from {count(len(states), 'lesson')}."
        output.say(f"{made} Nothing was written." if dry_run else made)
    else:
        output.say(f"Nothing is due among {count(len(papercuts), 'lesson')}. Name one, or use --all.")
    sys.exit(int(pipeline.FAILED in states))
