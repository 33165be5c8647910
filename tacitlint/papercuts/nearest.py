"""The known lessons nearest to a text. A shortlist, and never a decision."""

from typing import Any

from tacitlint.core.project import Project
from tacitlint.memory import ranking, search
from tacitlint.memory.index import Document
from tacitlint.memory.search import Searcher, SearchResults
from tacitlint.papercuts import fields
from tacitlint.papercuts.papercut import CANDIDATE
from tacitlint.papercuts.store import Store

PAPERCUT = "papercut"


def documents(project: Project) -> dict[str, Document]:
    """No candidates: a stranger's text must not reach the agent before it is accepted."""
    tiers = {"project": Store.of(project)} if project.opted_in else {}
    return {
        f"{scope} {own.id}": Document(
            own.id,
            fields.one_line(fields.FENCE.sub("", own.text)),
            {"description": fields.summary(own.text), "hits": own.hits, "state": own.state, "scope": scope},
        )
        for scope, store in (tiers | {"global": Store.personal()}).items()
        for own in store.load()
        if own.state != CANDIDATE
    }


def lessons(project: Project, text: str, limit: int = 3) -> SearchResults:
    def find(searcher: Searcher) -> SearchResults:
        searcher.sync(PAPERCUT, documents(project))
        return searcher.search(text, [PAPERCUT], limit)

    return search.with_searcher(project, find)


def classify(project: Project, text: str) -> dict[str, Any]:
    """A softmax only shares out the neighbours, however far they are, so the cosine stands beside it."""
    found = lessons(project, text, limit=5)
    report = found.as_json()
    report["empty"] = not documents(project)
    for result, probability in zip(report["results"], ranking.softmax(found.matches), strict=True):
        result["probability"] = probability
    return report
