"""What the commands about notes and searching share."""

import click

from tacitlint.agents import all_agents
from tacitlint.core.project import Project
from tacitlint.memory.folders import GLOBAL, PROJECT
from tacitlint.memory.note_store import NoteStore


def _to_scope(_context: click.Context, _option: click.Parameter, is_global: bool) -> str:
    """Turn the `--global` flag into a scope. Click calls this with the flag's value."""
    return GLOBAL if is_global else PROJECT


scope_option = click.option("--global", "scope", is_flag=True, callback=_to_scope, help="For every project.")


def open_note_store(project: Project) -> NoteStore:
    """Return the project's notes, with those that the agents keep."""
    return NoteStore(project, all_agents.notes_folders(project))


def describe_embedder(embedder: str, notice: str) -> str:
    """Return `notice` if there is one, and otherwise a line that names the embedding model.

    A notice says why no model could be used, so that the results are ranked by keywords (BM25) alone.
    """
    return notice or f"Embedder: {embedder}."
