"""Search the library by words."""

from contextlib import closing

from tacitlint.library import catalog, nearest
from tacitlint.library.catalog import LibraryCheck
from tacitlint.memory.index import Document, Index

_KIND = "library check"  # of these documents in the index
_MIN_SHARE_OF_BEST = 0.5  # the score that a result needs, as a share of the best one's


def search(query: str, limit: int | None = None) -> list[LibraryCheck]:
    """Return the checks that fit the query, best first. Those that score far below the best are left out."""
    checks = catalog.by_id()
    with closing(Index(":memory:")) as index:
        # Stamps tell an index which documents have changed. This index is new, so any stamp will do.
        stamps = dict.fromkeys(checks, "")
        index.sync(_KIND, stamps, lambda check_id: _as_document(checks[check_id]))
        scores = index.bm25(query, [_KIND])
        documents = index.documents(list(scores))
    least_score = _MIN_SHARE_OF_BEST * max(scores.values(), default=0)
    good_enough = [document_id for document_id, score in scores.items() if score >= least_score]
    best_first = sorted(good_enough, key=lambda document_id: -scores[document_id])
    return [checks[documents[document_id].document.name] for document_id in best_first[:limit]]


def _as_document(check: LibraryCheck) -> Document:
    text = " ".join([check.topic, *check.languages, check.rule, check.message, *nearest.words_for(check.id)])
    return Document(name=check.id, text=text, details={})
