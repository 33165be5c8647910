"""From evidence to instincts and candidates."""

import sys
from typing import BinaryIO

import click

from tacitlint.agents.all_agents import AGENTS
from tacitlint.cli import completion, output
from tacitlint.cli.notes import open_note_store
from tacitlint.core import files
from tacitlint.core.project import Project
from tacitlint.learn.candidates import Candidate, Candidates
from tacitlint.learn.instincts import evolve, exchange, store
from tacitlint.learn.mining import reviews, run
from tacitlint.learn.observing import transcripts
from tacitlint.papercuts import fields
from tacitlint.render.terminal import count, shorten


@click.command()
@click.argument("more", metavar="[N]...", nargs=-1, type=click.IntRange(1))
@click.option("--history", is_flag=True, help="Also the git history.")
@click.option("--commits", type=click.IntRange(1), default=2000, show_default=True, help="How much of it.")
@click.option(
    "--reviews", "review_files", type=click.File("rb"), multiple=True, help="JSON from gh or GitLab, or -."
)
@click.option(
    "--pr", metavar="N...", type=click.IntRange(1), multiple=True, help="Pull requests, through gh."
)
@click.option(
    "--transcripts", "backfill", is_flag=True, help="First backfill from Claude Code's transcripts."
)
@output.format_option()
def mine(
    more: tuple[int, ...],
    history: bool,
    commits: int,
    review_files: tuple[BinaryIO, ...],
    pr: tuple[int, ...],
    backfill: bool,
    output_format: str,
) -> None:
    """Turn observations and other evidence into instincts and candidates."""
    if more and not pr:
        raise click.UsageError("Numbers of pull requests go after --pr.")
    project = Project.find()
    texts = [(file.read().decode("utf-8-sig", "replace"), file.name) for file in review_files]
    texts += [(reviews.download(number, project.root), "gh's answer") for number in pr + more]
    comments = [own for text, name in texts for own in reviews.parse(text, name)]
    if texts:
        output.remark(f"Read {count(len(comments), 'comment')} that ask for something.")
    if backfill:
        read_files = new_calls = 0
        for agent in AGENTS.values():
            paths = agent.transcripts().paths(project)
            read_files += len(paths)
            new_calls += transcripts.backfill(project, agent.transcripts(), paths)
        output.remark(f"Read {count(read_files, 'transcript')}: {count(new_calls, 'new call')}.")
    mined = run.mine(project, open_note_store(project), commits * history, comments)
    read, waiting = count(mined.observations, "observation"), count(len(mined.candidates), "candidate")
    summary = f"Mined {read}: {count(mined.instincts, 'instinct')}, {waiting} waiting."
    hint = ["Run `tacitlint accept ID` or `tacitlint dismiss ID`; `tacitlint explain ID` shows one."] * bool(
        mined.candidates
    )
    rows = [
        {
            "id": own.papercut.id,
            "text": own.papercut.text,
            "hits": own.papercut.hits,
            "evidence": own.evidence,
            "same_as": own.same_as or None,
        }
        for own in mined.candidates
    ]
    output.result(
        output_format,
        mined._asdict() | {"candidates": rows},
        [*map(_describe, mined.candidates), summary, *hint],
    )
    output.print_problems(mined.problems)
    sys.exit(2 if mined.problems else 0)


def _describe(own: Candidate) -> str:
    lines = [
        f"{own.papercut.id} ({count(own.papercut.hits, 'hit')}): {shorten(fields.summary(own.papercut.text), 120)}"
    ]
    lines += [f"  offered as a hit on {own.same_as}"] * bool(own.same_as)
    return "\n".join(
        [
            *lines,
            *(
                f"  {source[:20]}: {shorten(str(own.evidence[source]), 80)}"
                for source in list(own.evidence)[:3]
            ),
        ]
    )


@click.command()
@click.argument("name", metavar="ID", shell_complete=completion.lessons)
@click.option("--new", is_flag=True, help="Keep it as a lesson of its own, though it is close to another.")
@output.format_option()
def accept(name: str, new: bool, output_format: str) -> None:
    """Move a candidate into the store, with its hits logged."""
    done = Candidates(Project.require()).accept(name, new)
    output.result(output_format, done.as_json(), done.as_lines())


@click.command()
@click.argument("name", metavar="ID", shell_complete=completion.lessons)
def dismiss(name: str) -> None:
    """Drop a candidate, and never offer it again."""
    Candidates(Project.require()).dismiss(name)
    output.say(f"Dismissed {name}.")


@click.group()
def instincts() -> None:
    """What repeats in the agent's sessions."""


@instincts.command("list")
@output.format_option()
def list_instincts(output_format: str) -> None:
    """List them, the most confident first."""
    keys = ("id", "trigger", "action", "confidence", "domain", "source", "deprecated", "observed_at")
    rows = [
        {key: getattr(own, key) for key in keys} | {"scope": store.scope(path), "file": path}
        for path, own in store.load(Project.find()).items()
    ]
    lines = [
        f"{own['confidence']:.2f}  {'deprecated' if own['deprecated'] else own['scope']:<10}  {own['id']}  "
        f"{shorten(own['action'], 80)}"
        for own in rows
    ]
    output.result(output_format, {"instincts": rows}, [*lines, f"{count(len(rows), 'instinct')}."])


@instincts.command()
@click.argument("path", metavar="[FILE]", required=False, type=click.Path())
def export(path: str | None) -> None:
    """Write out the patterns alone: no paths, code or evidence."""
    live = [own for own in store.load(Project.find()).values() if not own.deprecated]
    patterns = list(filter(exchange.is_pattern_only, live))
    if path:
        files.write_text(path, exchange.export(patterns))
    else:
        output.say(exchange.export(patterns))
    output.remark(
        f"Exported {count(len(patterns), 'instinct')}; left out {len(live) - len(patterns)} with paths or code."
    )


@instincts.command("import")
@click.argument("paths", nargs=-1, required=True, type=click.Path())
def import_instincts(paths: tuple[str, ...]) -> None:
    """Read an export, or ECC's instinct files or folders."""
    project, found = Project.find(), [own for path in paths for own in exchange.read(path)]
    added = store.add(project, found)
    evolve.write(project, list(store.load(project).values()))
    output.say(f"Imported {count(added, 'instinct')}; {len(found) - added} known.")
