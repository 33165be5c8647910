"""Cosine and BM25 together, and the two optional ways to reorder the best."""

import heapq
import math
from collections.abc import Sequence
from typing import NamedTuple

from tacitlint.memory.index import Document, Index, Vector

_COSINE_WEIGHT = 0.8
_POOL = 100  # from each of the two rankings
SHORTLIST = 20  # what MMR and the reranker reorder
_MMR_RELEVANCE = 0.7
_TEMPERATURE = 0.1


class Match(NamedTuple):
    id: int
    kind: str
    document: Document
    score: float
    cosine: float | None  # None where no vector was compared
    bm25: float  # as a share of the best


def rank(index: Index, query: str, vector: Vector | None, kinds: Sequence[str], limit: int) -> list[Match]:
    raw = index.bm25(query, kinds)
    best = max(raw.values(), default=0) or 1
    pool = heapq.nlargest(max(_POOL, limit), raw, key=raw.__getitem__)
    cosines: dict[int, float] = {}
    if vector is not None:
        cosines = index.nearest(vector, kinds, max(_POOL, limit))
        cosines |= index.cosines(vector, [own for own in pool if own not in cosines])
    weight = 0 if vector is None else _COSINE_WEIGHT
    scores = {
        own: weight * cosines.get(own, 0) + (1 - weight) * raw.get(own, 0) / best for own in [*pool, *cosines]
    }
    top = heapq.nlargest(limit, scores, key=scores.__getitem__)
    found = index.documents(top)
    return [Match(n, *found[n], scores[n], cosines.get(n), raw.get(n, 0) / best) for n in top if n in found]


def diversify(index: Index, matches: list[Match]) -> list[Match]:
    """Maximal marginal relevance: each next one is the best that is unlike those before it."""
    chosen, left = [], {own.id: own for own in matches}
    likeness = dict.fromkeys(left, 0.0)
    while left:
        best = max(
            left, key=lambda own: _MMR_RELEVANCE * left[own].score - (1 - _MMR_RELEVANCE) * likeness[own]
        )
        chosen.append(left.pop(best))
        for number, cosine in (
            index.cosines(vector, list(left)).items() if (vector := index.vector(best)) else ()
        ):
            likeness[number] = max(likeness[number], cosine)
    return chosen


def softmax(matches: Sequence[Match]) -> list[float]:
    weights = [math.exp(own.score / _TEMPERATURE) for own in matches]
    return [weight / sum(weights) for weight in weights]
