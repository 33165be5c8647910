"""The folders that hold a project's notes.

The hook imports this at the start of every session, to see whether there are any notes, so it must stay light.
"""

import os
from collections.abc import Sequence
from typing import NamedTuple

from tacitlint.core import home
from tacitlint.core.project import Project

# The scopes of a note.
PROJECT = "project"  # for one repository and its worktrees
GLOBAL = "global"  # for every project
AUTO = "auto"  # kept by an agent in its own folder, which we only read

CONTENTS_FILE = "MEMORY.md"  # the table of contents in a folder of notes


class NoteFolder(NamedTuple):
    scope: str
    path: str


def writable_folder(project: Project, scope: str) -> str:
    """Return the folder in which tacitlint saves the notes of a scope, which is PROJECT or GLOBAL."""
    if scope == GLOBAL:
        return home.path("memory")
    return project.personal_path("memory")


def all_folders(project: Project, agent_folders: Sequence[str]) -> list[NoteFolder]:
    """Return the project's folder, the global one, and then the agents'."""
    ours = [NoteFolder(scope, writable_folder(project, scope)) for scope in (PROJECT, GLOBAL)]
    return ours + [NoteFolder(AUTO, path) for path in agent_folders]


def has_notes(project: Project, agent_folders: Sequence[str]) -> bool:
    return any(note_paths(folder.path) for folder in all_folders(project, agent_folders))


def note_paths(folder: str) -> list[str]:
    """Return the paths of the notes in a folder, which need not exist."""
    if not os.path.isdir(folder):
        return []
    return [entry.path for entry in os.scandir(folder) if _is_note(entry)]


def _is_note(entry: os.DirEntry[str]) -> bool:
    return entry.name.endswith(".md") and entry.name != CONTENTS_FILE and entry.is_file()
