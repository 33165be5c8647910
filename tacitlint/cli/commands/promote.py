"""`tacitlint promote`."""

import sys

import click

from tacitlint.cli import completion, output
from tacitlint.cli.model_options import describe_waiting, make_asker, model_options
from tacitlint.core.project import Project
from tacitlint.lint import load_checks
from tacitlint.papercuts.papercut import ADVICE, CANDIDATE, PROMOTED, Papercut
from tacitlint.papercuts.store import Store, named
from tacitlint.promote import outside
from tacitlint.promote.promotion import FAILED, Promoter, is_read_by_model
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
@click.option("--dry-run", is_flag=True, help="Show what would happen, and write nothing.")
@output.format_option()
def promote(
    ids: tuple[str, ...],
    everything: bool,
    sources: tuple[str, ...],
    draft: bool,
    requests: str | None,
    model: str,
    max_calls: int,
    dry_run: bool,
    output_format: str,
) -> None:
    """Turn lessons with two or more hits into proven checks."""
    asker = make_asker(draft, requests, model, max_calls)
    if sources:
        project = Project.find()
        read = outside.read(project, sources)
        output.print_notices(read.notices)
        papercuts = due = neighbours = read.papercuts
        promoter = Promoter(project, asker, read.folders)
    else:
        project = Project.require()
        papercuts, neighbours = Store.of(project).load(), []
        due = _due(project, papercuts, everything, has_model=asker is not None)
        promoter = Promoter(project, asker)
    chosen = [named(papercuts, name) for name in dict.fromkeys(ids)] or due
    for papercut in chosen:
        if papercut.state == CANDIDATE:
            raise click.UsageError(
                f"`{papercut.id}` is only a candidate. Run `tacitlint accept {papercut.id}` first."
            )

    promotions = promoter.attempt(chosen, neighbours)
    if not dry_run:
        for promotion in promotions:
            promoter.record(promotion)
    waiting, problems = (asker.waiting, asker.problems) if asker else ([], [])
    if output_format == "json":
        output.print_json({"lessons": list(map(render.as_json, promotions)), "waiting": waiting})
    elif waiting:
        output.say("\n".join(describe_waiting(waiting)))
    elif promotions:
        click.echo(render.describe_all(promotions, dry_run, output.paint()) + "\n")
        output.say(render.summary(promotions, dry_run))
    else:
        output.say(f"Nothing is due among {count(len(papercuts), 'lesson')}. Name one, or use --all.")
    output.print_notices(promoter.notices)
    output.print_problems(dict.fromkeys(problems))
    sys.exit(2 if problems else int(any(promotion.state == FAILED for promotion in promotions)))


def _due(project: Project, papercuts: list[Papercut], everything: bool, has_model: bool) -> list[Papercut]:
    store, check_ids = Store.of(project), load_checks.files_by_id(project)

    def is_settled(papercut: Papercut) -> bool:
        if papercut.state == ADVICE:
            return not has_model or is_read_by_model(papercut, store)
        return papercut.state == CANDIDATE or (papercut.state == PROMOTED and papercut.id in check_ids)

    least_hits = 0 if everything else project.settings["promote_at"]
    return [papercut for papercut in papercuts if papercut.hits >= least_hits and not is_settled(papercut)]
