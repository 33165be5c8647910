"""Find the notes that are nearest to the work in a repository, before the user has said what they want."""

import os
from typing import NamedTuple

from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.memory import search
from tacitlint.memory.note import NoteSummary
from tacitlint.memory.note_store import NoteStore
from tacitlint.memory.search import NOTE, Searcher, SearchResults

_NOTE_COUNT = 5
_COMMITS_IN_QUERY = 3
_MAX_BACKLOG = 3  # the most notes that are embedded while the user waits


class Nearest(NamedTuple):
    notes: list[NoteSummary]
    results: SearchResults  # how they were ranked, and which files could not be read


def find_nearest(store: NoteStore, work: str) -> Nearest:
    """Return the few notes that best match `work`, a text that describes the current work.

    There is no minimum score. If too few notes match, the most important other notes are added.
    """

    def find_notes(searcher: Searcher) -> SearchResults:
        searcher.sync_notes(store)
        return searcher.search(work, kinds=[NOTE], limit=_NOTE_COUNT, max_backlog=_MAX_BACKLOG)

    results = search.with_searcher(store.project, find_notes)
    return Nearest(_fill_up([search.note_summary(match) for match in results.matches], store), results)


def describe_current_work(project: Project) -> str:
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
