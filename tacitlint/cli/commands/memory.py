"""`tacitlint memory` and its subcommands."""

import click

from tacitlint.cli import output, refusals
from tacitlint.cli.notes import describe_embedder, open_note_store, scope_option
from tacitlint.core.project import Project
from tacitlint.memory import maintenance, models, usage
from tacitlint.memory.models import Role
from tacitlint.render.terminal import count, shorten

_DESCRIPTION_WIDTH = 70


@click.group()
def memory() -> None:
    """Manage the notes and their index."""


@memory.command()
@click.argument("model_argument", metavar="[MODEL]", required=False)
@click.option("--model", "model_option", help="The same as MODEL.")
@click.option("--reranker", is_flag=True, help="Set up the cross-encoder for `recall --rerank` instead.")
def setup(model_argument: str | None, model_option: str | None, reranker: bool) -> None:
    """Download the multilingual model. MODEL may be all-MiniLM-L6-v2, or a local folder."""
    if reranker:
        role, default_model = Role.RERANKER, models.RERANKER
    else:
        role, default_model = Role.EMBEDDER, models.MULTILINGUAL
    model = models.setup(role, model_argument or model_option or default_model)
    output.say(f"{role}: {model.name}.")
    maintenance.update_index(open_note_store(Project.find()))


@memory.command("import")
@click.argument("folder", metavar="DIR", type=click.Path())
@scope_option
@output.format_option()
def import_notes(folder: str, scope: str, output_format: str) -> None:
    """Copy in a folder of notes."""
    store = open_note_store(Project.find())
    counts = store.import_folder(folder, scope)
    maintenance.update_index(store)
    summary = f"Imported {count(counts.imported, 'note')}; {counts.known} known."
    output.result(output_format, counts._asdict(), [summary])


@memory.command("list")
@output.format_option()
def list_notes(output_format: str) -> None:
    """List the notes, by priority."""
    notes, problems_by_file = open_note_store(Project.find()).read()
    lines = [
        f"{note.type:<9}  {note.scope:<7}  {note.name}  {shorten(note.description, _DESCRIPTION_WIDTH)}"
        for note in notes
    ]
    lines.append(f"{count(len(notes), 'note')}.")
    output.result(output_format, {"notes": [note._asdict() for note in notes]}, lines)
    refusals.exit_if_any(list(problems_by_file.values()))


@memory.command()
@click.argument("name")
@output.format_option()
def show(name: str, output_format: str) -> None:
    """Print a note."""
    note = open_note_store(Project.find()).get(name)
    usage.mark_used(note)  # a note that goes unused for long may be archived
    output.result(output_format, note._asdict(), [note.render().rstrip()])


@memory.command()
@click.argument("name")
def forget(name: str) -> None:
    """Move a note to the archive."""
    archived_path = open_note_store(Project.find()).forget(name)
    output.say(f"Archived as {archived_path}.")


@memory.command()
@click.option("--merge", nargs=2, metavar="KEEP OTHER", help="Add OTHER's text to KEEP, and archive OTHER.")
@output.format_option()
def compact(merge: tuple[str, str] | None, output_format: str) -> None:
    """Archive unused notes, store vectors as int8, and list near-duplicates."""
    compaction = maintenance.compact(open_note_store(Project.find()), merge)
    lines = [f"archived: {name}" for name in compaction.archived]
    for pair in compaction.duplicates:
        lines.append(f"near-duplicates ({pair.cosine:.3f}): --merge {' '.join(pair.names)}")
    lines.append(f"The index went from {compaction.bytes_before:,} to {compaction.bytes_after:,} bytes.")
    lines.append(describe_embedder(compaction.embedder, compaction.notice))
    output.result(output_format, compaction.as_json(), lines)


@memory.command()
@output.format_option()
def status(output_format: str) -> None:
    """Show the embedder that is really in use, and the notes by type."""
    report = maintenance.status(open_note_store(Project.find()))
    lines = [describe_embedder(report.embedder, report.notice)]
    element_type = report.vectors  # "float" or "int8"; None without a model
    if element_type:
        lines.append(f"Vectors: {report.dimensions} dimensions, {element_type}, {report.to_embed} to embed.")
    counts = ", ".join(f"{number} {note_type}" for note_type, number in report.notes.items())
    lines.append(f"Notes: {counts or 'none'}.")
    output.result(output_format, report._asdict(), lines)
