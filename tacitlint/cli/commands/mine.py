"""`tacitlint mine`."""

from collections.abc import Sequence
from typing import BinaryIO

import click

from tacitlint.agents.all_agents import AGENTS
from tacitlint.cli import mine_with_model, output, refusals
from tacitlint.cli.model_options import make_asker, model_options, print_waiting
from tacitlint.cli.notes import open_note_store
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.learn.drafting.run import DEFAULT_MAX_CALLS
from tacitlint.learn.mining import run
from tacitlint.learn.observing.backfill import backfill
from tacitlint.learn.reviews import gh, review_json
from tacitlint.learn.reviews.comment import ReviewComment
from tacitlint.render import mining
from tacitlint.render.terminal import count


@click.command()
# An option cannot take any number of values, so in `--pr 1 2 3` the 2 and the 3 arrive as arguments.
@click.argument("more_prs", metavar="[N]...", nargs=-1, type=click.IntRange(1))
@click.option("--history", is_flag=True, help="Also the git history.")
@click.option("--commits", type=click.IntRange(1), default=2000, show_default=True, help="How much of it.")
@click.option(
    "--reviews", "review_files", type=click.File("rb"), multiple=True, help="JSON from gh or GitLab, or -."
)
@click.option(
    "--pr", "prs", metavar="N...", type=click.IntRange(1), multiple=True, help="Pull requests, through gh."
)
@click.option(
    "--transcripts", "read_transcripts", is_flag=True, help="First backfill from the agents' transcripts."
)
@model_options(max_calls=DEFAULT_MAX_CALLS, reads="review comments and what you typed to agents")
@output.format_option()
def mine(
    more_prs: tuple[int, ...],
    history: bool,
    commits: int,
    review_files: tuple[BinaryIO, ...],
    prs: tuple[int, ...],
    read_transcripts: bool,
    draft: bool,
    requests: str | None,
    model: str | None,
    max_calls: int,
    output_format: str,
) -> None:
    """Turn observations and other evidence into instincts and candidates."""
    if more_prs and not prs:
        raise click.UsageError("Numbers of pull requests go after --pr.")
    project = Project.find()

    comments = []
    if review_files or prs:
        comments = _read_reviews(project, review_files, prs + more_prs)
        output.remark(f"Read {count(len(comments), 'review comment')}.")
    if read_transcripts:
        _backfill_from_transcripts(project)

    # With `--requests DIR`, each question for a model is written to a file there, and the user has it answered
    # and runs the command again. No candidate is written while a question has no answer.
    waiting: list[str] = []  # the files of the unanswered questions
    model_problems: list[str] = []
    unread_count = 0  # the comments and messages that the model has yet to read
    if asker := make_asker(draft, requests, model, max_calls):
        unread_count = mine_with_model.draft(project, comments, asker, max_calls)
        waiting, model_problems = asker.waiting, asker.problems

    commits_to_mine = commits if history else 0
    result = run.mine(project, open_note_store(project), commits_to_mine, comments, may_write=not waiting)
    result = result._replace(problems=model_problems + result.problems)

    if waiting and output_format == "text":
        print_waiting(waiting)
    else:
        as_json = mining.as_json(result) | {"waiting": waiting, "unread": unread_count}
        output.result(output_format, as_json, mining.as_lines(result))
    refusals.exit_if_any(result.problems)


def _read_reviews(
    project: Project, review_files: Sequence[BinaryIO], prs: Sequence[int]
) -> list[ReviewComment]:
    """Return the review comments in the files, and those that `gh` downloads for the pull requests."""
    comments = []
    for file in review_files:
        comments += review_json.parse(_read_text(file), name=file.name)
    for number in prs:
        comments += review_json.parse(gh.download(number, project.root), name="gh's answer")
    return comments


def _read_text(file: BinaryIO) -> str:
    try:
        return file.read().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise UserError(
            f"{file.name} is not UTF-8. Save it as UTF-8, as `gh` and `glab` print it."
        ) from error


def _backfill_from_transcripts(project: Project) -> None:
    """Copy the tool calls in every agent's transcripts to the journal that `mine` reads. Say how many were new."""
    transcript_count = new_call_count = 0
    for agent in AGENTS.values():
        transcripts = agent.transcripts()
        if transcripts is None:  # we cannot read this agent's transcripts
            continue
        paths = transcripts.paths(project)
        transcript_count += len(paths)
        new_call_count += backfill(project, transcripts, paths)
    output.remark(f"Read {count(transcript_count, 'transcript')}: {count(new_call_count, 'new call')}.")
