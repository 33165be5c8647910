"""`tacitlint remember`."""

import click

from tacitlint.cli import output
from tacitlint.cli.notes import open_note_store, scope_option
from tacitlint.core.project import Project
from tacitlint.memory.note import DEFAULT_TYPE, TYPES, draft_note


@click.command()
@click.argument("text")
@click.option("--type", "note_type", type=click.Choice(TYPES), default=DEFAULT_TYPE, show_default=True)
@click.option("--why", default="", help="The reason behind it.")
@click.option("--how", default="", help="How to apply it.")
@click.option("--name", default="", help="Its name. A note of that name is replaced, and archived.")
@click.option("--pin", "pinned", is_flag=True, help="Never let it expire.")
@scope_option
@output.format_option()
def remember(
    text: str, note_type: str, why: str, how: str, name: str, pinned: bool, scope: str, output_format: str
) -> None:
    """Keep a note. The first line of TEXT describes it."""
    draft = draft_note(text, note_type=note_type, why=why, how=how, name=name, scope=scope, pinned=pinned)
    (note,) = open_note_store(Project.find()).save([draft])
    output.result(output_format, note._asdict(), [f"Remembered {note.name} ({note.path})."])
