"""`tacitlint promote`.

A papercut is a lesson with its count of hits: the times that its mistake was made. A lesson is "due" once it has
enough hits to become a check.
"""

import sys

import click

from tacitlint.cli import completion, output
from tacitlint.cli.model_options import exit_code, make_asker, model_options, print_waiting
from tacitlint.core.project import Project
from tacitlint.papercuts.papercut import Papercut
from tacitlint.papercuts.state import State
from tacitlint.papercuts.store import Store, find_by_id, require_unique_id
from tacitlint.promote import outside
from tacitlint.promote.promotion import FAILED, Promoter, Promotion, due_papercuts
from tacitlint.render import promotion as render
from tacitlint.render.terminal import count


@click.command()
@click.argument("ids", nargs=-1, shell_complete=completion.lessons)
@click.option("--all", "everything", is_flag=True, help="Every lesson, whatever its hits.")
@click.option(
    "--from",
    "sources",
    metavar="PATH",
    type=click.Path(),
    multiple=True,
    help="Read a lessons file, or a folder of them, and leave it as is. May be repeated.",
)
@model_options(max_calls=30)
@output.dry_run_option
@output.format_option()
def promote(
    ids: tuple[str, ...],
    everything: bool,
    sources: tuple[str, ...],
    draft: bool,
    requests: str | None,
    model: str | None,
    max_calls: int,
    dry_run: bool,
    output_format: str,
) -> None:
    """Turn lessons with two or more hits into proven checks."""
    asker = make_asker(draft, requests, model, max_calls)  # asks a model; None if none is to be used
    # `attempt` drafts and tests the checks. Nothing is saved until `record`, further down.
    if sources:  # `--from`: the lessons in the given files, whatever their hits
        project = Project.find()
        outside_lessons = outside.read(project, sources)
        output.print_notices(outside_lessons.notices)
        papercuts = outside_lessons.papercuts
        promoter = Promoter(project, asker, outside_folders=outside_lessons.folders)
        selected = _select(papercuts, ids) if ids else papercuts
        promotions = promoter.attempt(selected, neighbours=papercuts)  # `neighbours` are read as context
    else:  # the project's own lessons
        project = Project.require()
        store = Store.of(project)
        papercuts = store.load()
        output.print_notices(store.unread_notices())
        least_hits = 0 if everything else project.settings.promote_at
        # If an earlier run failed to make a check from a lesson, having a model may make the lesson due again.
        due = due_papercuts(project, papercuts, least_hits, has_model=asker is not None)
        promoter = Promoter(project, asker)
        selected = _select(papercuts, ids) if ids else due
        # Unlike those of `--from`, these lessons get marked in the store, so no two may share an id.
        for papercut in selected:
            require_unique_id(papercut)
        promotions = promoter.attempt(selected)
    if not dry_run:
        for promotion in promotions:
            promoter.record(promotion)

    # With `--requests DIR`, each question for a model is written to a file there, and the user has it answered
    # and runs the command again. While some have no answer, the outcome is incomplete and is not shown.
    waiting = asker.waiting if asker else []
    problems = asker.problems if asker else []
    if output_format == "json":
        output.print_json({"lessons": list(map(render.as_json, promotions)), "waiting": waiting})
    elif waiting:
        print_waiting(waiting)
    else:
        _print_promotions(promotions, len(papercuts), dry_run)
    output.print_notices(promoter.notices)
    output.print_problems(dict.fromkeys(problems))  # each one once
    has_failures = any(promotion.state == FAILED for promotion in promotions)
    sys.exit(exit_code(has_problems=bool(problems), has_failures=has_failures))


def _select(papercuts: list[Papercut], ids: tuple[str, ...]) -> list[Papercut]:
    """Return the papercuts with these ids. Raise a usage error if one is a candidate that was not yet accepted."""
    selected = [find_by_id(papercuts, lesson_id) for lesson_id in dict.fromkeys(ids)]
    for papercut in selected:
        if papercut.state is State.CANDIDATE:
            raise click.UsageError(
                f"`{papercut.id}` is only a candidate. Run `tacitlint accept {papercut.id}` first."
            )
    return selected


def _print_promotions(promotions: list[Promotion], lesson_count: int, dry_run: bool) -> None:
    """Print the outcome for each lesson and a summary, or say that none of the `lesson_count` lessons is due."""
    if not promotions:
        output.say(f"Nothing is due among {count(lesson_count, 'lesson')}. Name one, or use --all.")
        return
    click.echo(render.describe_all(promotions, dry_run, output.paint()) + "\n")
    output.say(render.summary(promotions, dry_run))
