"""The memory."""

from typing import Any

import click

from tacitlint.cli import output
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.learn import recall
from tacitlint.memory import folders, maintenance, models, note_store
from tacitlint.memory.note import TYPES
from tacitlint.memory.note_store import Shelf
from tacitlint.papercuts import nearest
from tacitlint.render.terminal import count, shorten

_global = click.option("--global", "is_global", is_flag=True, help="For every project.")


@click.command()
@click.argument("text")
@click.option("--type", "kind", type=click.Choice(TYPES), default="project", show_default=True)
@click.option("--why", default="", help="The reason behind it.")
@click.option("--how", default="", help="How to apply it.")
@click.option("--name", default="", help="Its name. A note of that name is replaced, and archived.")
@click.option("--pin", "pinned", is_flag=True, help="Never let it expire.")
@_global
@output.format_option()
def remember(output_format: str, **said: Any) -> None:
    """Keep a note. The first line of TEXT describes it."""
    (note,) = Shelf(Project.find()).remember([note_store.draft(**said)])
    output.result(output_format, note._asdict(), [f"Remembered {note.name} ({note.path})."])


@click.command("recall")
@click.argument("query")
@click.option("--limit", "-n", type=click.IntRange(1, 1000), default=5, show_default=True)
@click.option("--kind", "kinds", type=click.Choice(recall.KINDS), multiple=True, help="Only this kind.")
@click.option("--mmr", is_flag=True, help="Prefer results that differ from each other.")
@click.option("--rerank", is_flag=True, help="Reorder the best with the cross-encoder (English).")
@output.format_option()
def run_recall(
    query: str, limit: int, kinds: tuple[str, ...], mmr: bool, rerank: bool, output_format: str
) -> None:
    """Find the notes, lessons and instincts nearest to a query."""
    report = recall.recall(Project.find(), query, limit, kinds or recall.KINDS, mmr, rerank).as_json()
    lines = [
        f"{own['score']:.2f}  {own['name']} [{own.get('type') or own['kind']}]  {shorten(own['description'], 100)}"
        for own in report["results"]
    ]
    output.result(output_format, report, [*(lines or ["Nothing found."]), _ranked_by(report)])


@click.command()
@click.argument("text")
@output.format_option()
def classify(text: str, output_format: str) -> None:
    """Tell which known lesson a review comment may be."""
    report = nearest.classify(Project.find(), text)
    lines = [
        f"{own['probability']:4.0%}  {_similarity(own)}  {own['name']}  {shorten(own['description'], 80)}"
        for own in report["results"]
    ]
    nothing = (
        "The store is empty: there is no lesson yet."
        if report["empty"]
        else "No lesson shares a word with it."
    )
    output.result(output_format, report, [*(lines or [nothing]), _ranked_by(report)])


def _similarity(result: dict[str, Any]) -> str:
    return f"bm25 {result['bm25']:.2f}" if result["cosine"] is None else f"cosine {result['cosine']:.2f}"


def _ranked_by(report: dict[str, Any]) -> str:
    return str(report["notice"] or f"Embedder: {report['embedder']}.")


@click.command("mcp")
def serve() -> None:
    """Serve the memory and the lessons over MCP, on stdio."""
    try:
        from tacitlint.servers.mcp import server
    except ImportError as error:
        raise UserError(f"{models.NEEDS_EXTRA}.") from error
    server.run()


@click.group()
def memory() -> None:
    """Manage the notes and their index."""


@memory.command()
@click.argument("named", metavar="[MODEL]", required=False)
@click.option("--model", help="The same as MODEL.")
@click.option("--reranker", is_flag=True, help="Set up the cross-encoder for `recall --rerank` instead.")
def setup(named: str | None, model: str | None, reranker: bool) -> None:
    """Download the multilingual model. MODEL may be all-MiniLM-L6-v2, or a local folder."""
    role, default = ("Reranker", models.RERANKER) if reranker else ("Embedder", models.MULTILINGUAL)
    output.say(f"{role}: {models.setup(role, named or model or default).name}.")
    maintenance.refresh(Project.find())


@memory.command("import")
@click.argument("folder", metavar="DIR", type=click.Path())
@_global
@output.format_option()
def import_notes(folder: str, is_global: bool, output_format: str) -> None:
    """Copy in a folder of notes."""
    added, known = Shelf(project := Project.find()).copy_in(folder, is_global)
    maintenance.refresh(project)
    output.result(
        output_format,
        {"imported": added, "known": known},
        [f"Imported {count(added, 'note')}; {known} known."],
    )


@memory.command("list")
@output.format_option()
def list_notes(output_format: str) -> None:
    """List the notes, by priority."""
    notes = Shelf(Project.find()).notes()
    lines = [f"{own.type:<9}  {own.scope:<7}  {own.name}  {shorten(own.description, 70)}" for own in notes]
    output.result(
        output_format, {"notes": [own._asdict() for own in notes]}, [*lines, f"{count(len(notes), 'note')}."]
    )


@memory.command()
@click.argument("name")
@output.format_option()
def show(name: str, output_format: str) -> None:
    """Print a note."""
    note = Shelf(Project.find()).get(name)
    folders.mark_used(note.path, note.scope)
    output.result(output_format, note._asdict(), [note.render().rstrip()])


@memory.command()
@click.argument("name")
def forget(name: str) -> None:
    """Move a note to the archive."""
    notes = Shelf(Project.find())
    output.say(f"Archived as {notes.archive([notes.get(name)])[0]}.")


@memory.command()
@click.option("--merge", nargs=2, metavar="KEEP OTHER", help="Add OTHER's text to KEEP, and archive OTHER.")
@output.format_option()
def compact(merge: tuple[str, str] | None, output_format: str) -> None:
    """Archive unused notes, store vectors as int8, and list near-duplicates."""
    done = maintenance.compact(Project.find(), merge)
    lines = [f"archived: {name}" for name in done["archived"]]
    lines += [
        "near-duplicates ({:.3f}): --merge {} {}".format(own["cosine"], *own["names"])
        for own in done["duplicates"]
    ]
    sizes = f"The index went from {done['bytes_before']:,} to {done['bytes_after']:,} bytes."
    output.result(output_format, done, [*lines, sizes, _ranked_by(done)])


@memory.command()
@output.format_option()
def status(output_format: str) -> None:
    """Show the embedder that is really in use, and the notes by type."""
    now = maintenance.status(Project.find())
    vectors = [f"Vectors: {now['dimensions']} dimensions, {now['vectors']}, {now['to_embed']} to embed."]
    notes = ", ".join(f"{number} {kind}" for kind, number in now["notes"].items()) or "none"
    output.result(
        output_format, now, [_ranked_by(now), *vectors * bool(now["dimensions"]), f"Notes: {notes}."]
    )
