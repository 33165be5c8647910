"""Cluster what people wrote, in review comments and feedback notes, with the index."""

from collections.abc import Sequence

from tacitlint.core import words
from tacitlint.core.project import Project
from tacitlint.learn.fixes import Fix
from tacitlint.learn.mining.tally import Evidence
from tacitlint.memory import search
from tacitlint.memory.index import Document
from tacitlint.memory.note_store import NoteStore
from tacitlint.memory.search import Searcher
from tacitlint.papercuts import fields

_NEIGHBOURS = 10
_COSINE = 0.6
_SHARED_WORDS = 0.35
_SHARED_WORDS_WITH_CODE = 0.15


def feedback_notes(note_store: NoteStore) -> list[Evidence]:
    notes = sorted(own for own in note_store.notes() if own.type == "feedback")
    return [Evidence(Fix(own.description), f"note {own.name}", own.description) for own in notes]


def is_alike(one: str, other: str, cosine: float | None) -> bool:
    """Enough to show two remarks to a person as one, and never enough to merge them."""
    stems = [{word[:5] for word in words.keywords(text)} for text in (one, other)]
    shares_code = set(map(_bare, fields.code_spans(one))) & set(map(_bare, fields.code_spans(other)))
    needed = _SHARED_WORDS_WITH_CODE if shares_code else _SHARED_WORDS
    return (cosine or 0) >= _COSINE or words.jaccard(*stems) >= needed


def _bare(span: str) -> str:
    return span.removesuffix("()")


def names(text: str, fix: Fix) -> bool:
    """Whether a text has all the code that the fix is stated in."""
    return bool(fix.old) and set(map(_bare, fields.code_spans(fix.text))) <= set(
        map(_bare, fields.code_spans(text))
    )


def cluster(project: Project, kind: str, remarks: Sequence[Evidence], mined: Sequence[Fix]) -> list[Evidence]:
    """Each remark with the fix of its cluster: a mined one that it names, or that of the first like it."""
    stated = [*mined, *(own.fix for own in remarks if own.fix.old)]
    chosen = [
        own.fix if own.fix.old else next((fix for fix in stated if names(own.detail, fix)), None)
        for own in remarks
    ]

    def join(searcher: Searcher) -> None:
        searcher.sync(
            kind, {str(n): Document("", remark.detail, {"n": n}) for n, remark in enumerate(remarks)}
        )
        has_vectors = searcher.update_vectors([kind]).is_ready
        for n, remark in enumerate(remarks):
            if chosen[n] is None:
                alike = (
                    chosen[match.document.details["n"]]
                    for match in searcher.neighbours(kind, str(n), _NEIGHBOURS, use_vectors=has_vectors)
                    if chosen[match.document.details["n"]]
                    and is_alike(remark.detail, match.document.text, match.cosine)
                )
                chosen[n] = next(alike, remark.fix)

    if remarks:
        search.with_searcher(project, join)
    return [own._replace(fix=fix or own.fix) for own, fix in zip(remarks, chosen, strict=True)]
