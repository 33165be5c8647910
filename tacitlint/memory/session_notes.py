"""The notes for the start of a session."""

import os
from typing import NamedTuple

from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.memory import folders, search
from tacitlint.memory.note_store import Shelf
from tacitlint.memory.search import NOTE, Library

_NOTES = 5
_EMBEDDED_WHILE_WAITING = 3
_MAX_LINE = 600


class Briefing(NamedTuple):
    text: str
    has_backlog: bool


def prepare(project: Project) -> Briefing:
    about = [os.path.basename(project.main_root)]
    if project.git_dir:
        git = Git(project.root)
        about += [git.branch(), *(commit.subject for commit in git.history(3))]

    def find(own: Library) -> tuple[search.Found, bool]:
        own.hold_notes()
        found = own.search("\n".join(about), [NOTE], _NOTES, patience=_EMBEDDED_WHILE_WAITING)
        return found, bool(own.dimensions and found.notice)

    found, has_backlog = search.using(project, find)
    chosen = {own.document.details["path"]: own.document.details for own in found.matches}
    for own in Shelf(project).notes() if len(chosen) < _NOTES else ():  # BM25 has no rank for the rest
        chosen.setdefault(own.path, own._asdict() | {"why": own.why})
    lines = [f"tacitlint: notes that may bear on this work{' (ranked by BM25 alone)' * bool(found.notice)}:"]
    for note in list(chosen.values())[:_NOTES]:
        folders.mark_used(note["path"], note["scope"])
        lines.append(
            f"- [{note['type']}] {note['description'][:300]}{' Why: ' * bool(note['why'])}{note['why']}"[
                :_MAX_LINE
            ]
        )
    return Briefing("\n".join(lines), has_backlog)
