"""Search for the known lessons nearest to a text. The result is only a shortlist: nearness proves no repeat."""

from typing import Any

from tacitlint.core.project import Project
from tacitlint.memory import ranking, search
from tacitlint.memory.index import Document
from tacitlint.memory.search import Searcher, SearchResults
from tacitlint.papercuts import fields
from tacitlint.papercuts.papercut import Papercut
from tacitlint.papercuts.state import State
from tacitlint.papercuts.store import Store

PAPERCUT = "papercut"  # the kind of these documents in the index

_CLASSIFY_LIMIT = 5


def sync_lessons(searcher: Searcher, project: Project) -> None:
    """Put the project's lessons and the global lessons in the search index, under keys such as "global my-id".

    Candidates, which are proposed lessons, are left out. They may hold a stranger's text, which must not reach the
    agent until the user accepts it. An error in reading a file is added to `searcher.problems`.
    The project's lessons are read only if the project has opted in.
    """
    stores = {}
    if project.opted_in:
        stores["project"] = Store.of(project)
    stores["global"] = Store.of_global_lessons()
    document_by_key = {}
    for scope, store in stores.items():
        papercuts, problems = store.read()
        searcher.problems += problems
        for papercut in papercuts:
            if papercut.state is not State.CANDIDATE:
                document_by_key[f"{scope} {papercut.id}"] = _as_document(papercut, scope)
    searcher.sync(PAPERCUT, document_by_key)


def _as_document(papercut: Papercut, scope: str) -> Document:
    prose = fields.one_line(fields.FENCE.sub("", papercut.text))  # fenced code is not searched
    details = {
        "description": fields.summary(papercut.text),
        "hits": papercut.hits,
        "state": papercut.state.value,
        "scope": scope,
    }
    return Document(name=papercut.id, text=prose, details=details)


def lessons(project: Project, text: str, limit: int = 3, is_indexed: bool = False) -> SearchResults:
    """Return the lessons, of the project or global, that are nearest to a text.

    The search index is updated first, unless `is_indexed` says that an earlier search has just done so.
    """

    def find(searcher: Searcher) -> SearchResults:
        if not is_indexed:
            sync_lessons(searcher, project)
        return searcher.search(text, [PAPERCUT], limit)

    return search.with_searcher(project, find)


def classify(project: Project, text: str) -> dict[str, Any]:
    """Return the JSON of the command `classify`: the lessons nearest to `text`, each with a probability.

    The probabilities add up to 1 even if no lesson is close, so each result also has its cosine similarity.
    """

    def find(searcher: Searcher) -> dict[str, Any]:
        sync_lessons(searcher, project)
        nearest = searcher.search(text, [PAPERCUT], _CLASSIFY_LIMIT)
        report = nearest.as_json()
        report["empty"] = not searcher.index.ids(PAPERCUT)  # there is no lesson at all to compare with
        for result, probability in zip(report["results"], ranking.softmax(nearest.matches), strict=True):
            result["probability"] = probability
        return report

    return search.with_searcher(project, find)
