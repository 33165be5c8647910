"""The notes that the agent is told at the start of a session."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.memory import search, usage
from tacitlint.memory.note import NoteSummary
from tacitlint.memory.note_store import NoteStore
from tacitlint.memory.search import NOTE, Searcher, SearchResults

_NOTE_COUNT = 5
_COMMITS_IN_QUERY = 3
_MAX_BACKLOG = 3  # the most notes that are embedded while the user waits
_MAX_DESCRIPTION_LENGTH = 300
_MAX_LINE_LENGTH = 600


class SessionNotes(NamedTuple):
    text: str
    has_backlog: bool  # some notes have no vector yet, so the caller should embed them in the background


def prepare(project: Project, agent_folders: Sequence[str]) -> SessionNotes:
    """Return a message with the notes that are nearest to the current work, and mark them as used.

    The message also names the first few notes that cannot be read.
    """
    store = NoteStore(project, agent_folders)
    query = _describe_current_work(project)

    def find_notes(searcher: Searcher) -> SearchResults:
        searcher.sync_notes(store)
        return searcher.search(query, kinds=[NOTE], limit=_NOTE_COUNT, max_backlog=_MAX_BACKLOG)

    results = search.with_searcher(project, find_notes)
    notes = _fill_up([search.note_summary(match) for match in results.matches], store)
    for note in notes:
        usage.mark_used(note)  # which puts off the note's expiry

    has_compared_vectors = results.status.is_ready
    caveat = "" if has_compared_vectors else " (ranked by BM25 alone)"
    lines = [f"tacitlint: notes that may bear on this work{caveat}:", *map(_format_note, notes)]
    for problem in results.problems[:_NOTE_COUNT]:
        lines.append(f"Tell the user that a note was left out. {problem}")
    return SessionNotes("\n".join(lines), results.status.has_backlog)


def _describe_current_work(project: Project) -> str:
    """Return a query made of the project's name, its branch and the subjects of its last commits."""
    lines = [os.path.basename(project.main_root)]
    if project.git_dir:
        git = Git(project.root)
        lines.append(git.branch())
        lines += [commit.subject for commit in git.history(_COMMITS_IN_QUERY)]
    return "\n".join(lines)


def _fill_up(matches: list[NoteSummary], store: NoteStore) -> list[NoteSummary]:
    """Return `matches`, padded to `_NOTE_COUNT` with the most important other notes.

    Matches can be too few because, without vectors, only notes that share a word with the query are found.
    """
    if len(matches) >= _NOTE_COUNT:
        return matches
    by_path = {note.path: note for note in matches}
    for note in store.notes():  # the most important first
        by_path.setdefault(note.path, note.summary())
    return list(by_path.values())[:_NOTE_COUNT]


def _format_note(note: NoteSummary) -> str:
    line = f"- [{note.type}] {note.description[:_MAX_DESCRIPTION_LENGTH]}"
    if note.why:
        line += f" Why: {note.why}"
    return line[:_MAX_LINE_LENGTH]
