"""One search over notes, lessons and instincts."""

from collections.abc import Sequence

from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.learn.instincts import store as instinct_store
from tacitlint.memory import search, usage
from tacitlint.memory.index import Document
from tacitlint.memory.note_store import NoteStore
from tacitlint.memory.search import NOTE, Searcher, SearchResults
from tacitlint.papercuts import nearest
from tacitlint.papercuts.nearest import PAPERCUT

_INSTINCT = "instinct"
KINDS = (NOTE, PAPERCUT, _INSTINCT)
DEFAULT_LIMIT = 5


def find_nearest(
    note_store: NoteStore,
    query: str,
    limit: int = DEFAULT_LIMIT,
    kinds: Sequence[str] = KINDS,
    *,
    mmr: bool = False,
    rerank: bool = False,
) -> SearchResults:
    """Return the notes, lessons and instincts that are nearest to a query, and mark those notes as used.

    `mmr` (maximal marginal relevance) prefers matches that differ from each other. `rerank` orders the best
    matches with a second model, which reads the query and each text together.
    """
    if not query.strip():
        raise UserError("the query is empty. Say what you are looking for.")
    project = note_store.project

    def search_all(searcher: Searcher) -> SearchResults:
        searcher.sync_notes(note_store)
        nearest.sync_lessons(searcher, project)
        _sync_instincts(searcher, project)
        return searcher.search(query, kinds, limit, mmr=mmr, rerank=rerank)

    results = search.with_searcher(project, search_all)
    for match in results.matches:
        if match.kind == NOTE:
            usage.mark_used(search.note_summary(match))  # which puts off the note's expiry
    return results


def _sync_instincts(searcher: Searcher, project: Project) -> None:
    """Give the index a document for each instinct that is not deprecated, under the path of its file.

    A file that cannot be read is added to `searcher.problems`.
    """
    instincts, problems = instinct_store.read(project)
    searcher.problems += problems
    documents = {}
    for path, instinct in instincts.items():
        if instinct.deprecated:
            continue
        details = {"description": instinct.action, "scope": instinct_store.scope(path)}
        text = f"{instinct.trigger}: {instinct.action}"
        documents[path] = Document(name=instinct.id, text=text, details=details)
    searcher.sync(_INSTINCT, documents)
