"""Rank documents by cosine and BM25 together. `rerank` and `diversify` optionally reorder the best matches."""

import heapq
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from tacitlint.memory.index import Document, Index
from tacitlint.memory.vectors import Vector

_COSINE_WEIGHT = 0.8  # BM25 has the rest
_MIN_CANDIDATES = 100  # taken from each of the two rankings
_MMR_RELEVANCE_WEIGHT = 0.7  # the other 0.3 penalises similarity to earlier matches
_SOFTMAX_TEMPERATURE = 0.1  # scores lie close together, so their differences are magnified tenfold


class Match(NamedTuple):
    id: int
    kind: str
    document: Document
    score: float
    cosine: float | None  # None where no vector was compared
    bm25: float  # relative to the best BM25 score for the query, so from 0 to 1

    def as_json(self) -> dict[str, Any]:
        return {
            **self.document.details,
            "name": self.document.name,
            "kind": self.kind,
            "score": self.score,
            "cosine": self.cosine,
            "bm25": self.bm25,
        }


def rank(index: Index, query: str, vector: Vector | None, kinds: Sequence[str], limit: int) -> list[Match]:
    """Return the best matches, best first. `vector` is the query's embedding; if None, only BM25 is used.

    The candidates are the best documents by BM25 and the nearest by vector. A candidate's score is a weighted
    sum of its cosine and its BM25 score.
    """
    # `bm25`, `cosines` and `scores` each map a document's id to a number.
    bm25 = _relative_to_best(index.bm25(query, kinds))
    candidate_count = max(_MIN_CANDIDATES, limit)
    best_by_words = _best_ids(bm25, candidate_count)

    if vector is None:
        cosines = {}
        scores = {document_id: bm25[document_id] for document_id in best_by_words}
    else:
        cosines = index.vectors.nearest(vector, kinds, candidate_count)
        found_by_words_only = [document_id for document_id in best_by_words if document_id not in cosines]
        cosines.update(index.vectors.cosines(vector, found_by_words_only))
        scores = {
            document_id: _hybrid_score(cosines.get(document_id, 0.0), bm25.get(document_id, 0.0))
            for document_id in [*best_by_words, *cosines]
        }

    best_ids = _best_ids(scores, limit)
    stored = index.documents(best_ids)
    return [
        Match(
            id=document_id,
            kind=stored[document_id].kind,
            document=stored[document_id].document,
            score=scores[document_id],
            cosine=cosines.get(document_id),
            bm25=bm25.get(document_id, 0.0),
        )
        for document_id in best_ids
        if document_id in stored  # another process may have deleted it meanwhile
    ]


def rerank(matches: Sequence[Match], query: str, relevance: Callable[[str, str], float]) -> list[Match]:
    """Return the matches scored and sorted by `relevance(query, text)`."""
    rescored = [match._replace(score=relevance(query, match.document.text)) for match in matches]
    return sorted(rescored, key=lambda match: match.score, reverse=True)


def diversify(index: Index, matches: Sequence[Match]) -> list[Match]:
    """Return the matches reordered by maximal marginal relevance (MMR).

    Each next match is the one that best combines a high score with being unlike the matches before it.
    """
    remaining = {match.id: match for match in matches}
    redundancy = dict.fromkeys(remaining, 0.0)  # the highest cosine with a match that is already chosen

    def marginal_relevance(match: Match) -> float:
        return _MMR_RELEVANCE_WEIGHT * match.score - (1 - _MMR_RELEVANCE_WEIGHT) * redundancy[match.id]

    chosen = []
    while remaining:
        best = max(remaining.values(), key=marginal_relevance)
        chosen.append(remaining.pop(best.id))
        vector = index.vectors.get(best.id)
        if vector is not None:  # None if it is not embedded yet
            for document_id, cosine in index.vectors.cosines(vector, list(remaining)).items():
                redundancy[document_id] = max(redundancy[document_id], cosine)
    return chosen


def softmax(matches: Sequence[Match]) -> list[float]:
    """Return the matches' scores as probabilities that add up to 1."""
    weights = [math.exp(match.score / _SOFTMAX_TEMPERATURE) for match in matches]
    total = sum(weights)
    return [weight / total for weight in weights]


def _relative_to_best(scores: dict[int, float]) -> dict[int, float]:
    """Scale the scores so that the best is 1."""
    best = max(scores.values(), default=0) or 1  # never divide by 0
    return {document_id: score / best for document_id, score in scores.items()}


def _best_ids(scores: dict[int, float], count: int) -> list[int]:
    return heapq.nlargest(count, scores, key=lambda document_id: scores[document_id])


def _hybrid_score(cosine: float, bm25: float) -> float:
    return _COSINE_WEIGHT * cosine + (1 - _COSINE_WEIGHT) * bm25
