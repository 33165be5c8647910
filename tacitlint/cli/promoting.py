"""From lessons to checks, and back."""

import sys
from collections import Counter

import click

from tacitlint.cli import completion, output
from tacitlint.core.model import Model
from tacitlint.core.project import Project
from tacitlint.lint import examples
from tacitlint.papercuts.papercut import ADVICE, CANDIDATE, PROMOTED, Papercut
from tacitlint.papercuts.store import Store, named, read_outside
from tacitlint.promote import demotion, importing, pipeline
from tacitlint.render import promotion
from tacitlint.render.terminal import count


@click.command()
@click.argument("ids", nargs=-1, shell_complete=completion.lessons)
@click.option("--all", "everything", is_flag=True, help="Every lesson, whatever its hits.")
@click.option(
    "--from", "source", metavar="FILE", type=click.Path(), help="Read any lessons file, and leave it as is."
)
@click.option("--draft", is_flag=True, help="Ask a model (`claude -p`) where no check can be made offline.")
@click.option("--model", default="sonnet", show_default=True, help="The model for --draft.")
@click.option(
    "--max-calls", type=click.IntRange(1), default=30, show_default=True, help="The cap for --draft."
)
@click.option("--dry-run", is_flag=True, help="Show what would happen, and write nothing.")
@output.format_option()
def promote(
    ids: tuple[str, ...],
    everything: bool,
    source: str | None,
    draft: bool,
    model: str,
    max_calls: int,
    dry_run: bool,
    output_format: str,
) -> None:
    """Turn lessons with two or more hits into proven checks."""
    project = Project.find() if source else Project.require()
    papercuts = read_outside(project, source) if source else Store.of(project).load()

    def is_due(own: Papercut) -> bool:
        is_settled = (own.state == ADVICE and not draft) or (
            own.state == PROMOTED and pipeline.has_check(own, project)
        )
        has_hits = everything or bool(source) or own.hits >= project.settings["promote_at"]
        return has_hits and own.state != CANDIDATE and not is_settled

    chosen = [named(papercuts, own) for own in ids] or list(filter(is_due, papercuts))
    for candidate in (own for own in chosen if own.state == CANDIDATE):
        raise click.UsageError(
            f"`{candidate.id}` is only a candidate. Run `tacitlint accept {candidate.id}` first."
        )
    promoter = pipeline.Promoter(project, bool(source), Model(model, max_calls) if draft else None)
    outcomes = promoter.attempt(chosen)
    for outcome in outcomes if not dry_run else ():
        promoter.record(outcome)
    states = [outcome.state for outcome in outcomes]
    if output_format == "json":
        output.print_json({"lessons": [promotion.as_json(outcome) for outcome in outcomes]})
    elif outcomes:
        click.echo(promotion.describe_all(outcomes, dry_run, output.paint()) + "\n")
        made = f"{count(states.count(PROMOTED), 'check')} from {count(len(states), 'lesson')}."
        output.say(f"{made} Nothing was written." if dry_run else made)
    else:
        output.say(f"Nothing is due among {count(len(papercuts), 'lesson')}. Name one, or use --all.")
    output.print_problems({own.reason for own in outcomes if own.state == pipeline.UNASKED})
    sys.exit(2 if pipeline.UNASKED in states else int(pipeline.FAILED in states))


@click.command()
@click.argument("check_id", metavar="ID", shell_complete=completion.checks)
@click.option("--reason", default="It blocked correct code.", help="Why, for the check file.")
@click.option("--example", help="The wrongly blocked code or command.  [default: what it last blocked here]")
def demote(check_id: str, reason: str, example: str | None) -> None:
    """Make a check that blocked wrongly a warning."""
    kept = demotion.demote(Project.require(), check_id, reason, example)
    output.say(f"{check_id} is now a warning.")
    if kept is None:
        output.say(
            "No block of it is on record here. Run this again with --example to keep the code that it blocked."
        )
    else:
        output.say(f"Before it blocks again it must spare {examples.show(kept)}.")


@click.command("import")
@click.argument("paths", nargs=-1, required=True, type=click.Path())
@output.format_option()
def import_files(paths: tuple[str, ...], output_format: str) -> None:
    """Bring in lessons files as papercuts, and hookify rules as checks."""
    results = importing.run(Project.find(), paths)
    if output_format == "json":
        output.print_json({"imported": [own._asdict() for own in results]})
        return
    for own in results:
        if own.outcome != importing.KNOWN:
            output.say(f"{own.outcome:<8}  {own.name}: {own.note}")
    totals = Counter(own.outcome for own in results)
    output.say(
        ", ".join(f"{number} {outcome}" for outcome, number in totals.items()) + "."
        if totals
        else "Nothing found."
    )
