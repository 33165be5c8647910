"""`memory status` and `memory compact`."""

from collections import Counter
from typing import Any

from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.memory import search
from tacitlint.memory.folders import AUTO
from tacitlint.memory.note_store import Shelf
from tacitlint.memory.search import NOTE, Library

_DUPLICATE = 0.95


def status(project: Project) -> dict[str, Any]:
    def describe(own: Library) -> dict[str, Any]:
        own.hold_notes()
        own.embed([])
        return {
            "embedder": own.embedder,
            "notice": own.notice,
            "dimensions": own.dimensions,
            "vectors": own.index.element if own.dimensions else None,
            "to_embed": len(own.index.backlog([NOTE])) if own.dimensions else 0,
        }

    counts = dict(Counter(own.type for own in Shelf(project).notes()))
    return search.using(project, describe) | {"notes": counts, "index_bytes": search.index_size(project)}


def refresh(project: Project) -> None:
    """Embed what is new."""

    def embed(own: Library) -> None:
        own.hold_notes()
        own.embed([NOTE])

    search.using(project, embed)


def compact(project: Project, merge: tuple[str, str] | None = None) -> dict[str, Any]:
    """`merge` names two notes: the second's text is added to the first, and it is archived."""
    refresh(project)
    shelf, before = Shelf(project), search.index_size(project)
    archived = [_merge(shelf, *merge)] if merge else []
    archived += [own.name for own in shelf.expire()]

    def shrink(own: Library) -> dict[str, Any]:
        own.hold_notes()
        has_vectors = own.embed([NOTE])
        if has_vectors:
            own.index.quantize(own.dimensions)
        own.index.shrink()
        return {
            "embedder": own.embedder,
            "notice": own.notice,
            "duplicates": _duplicates(own) if has_vectors else [],
        }

    done = search.using(project, shrink)
    return done | {"archived": archived, "bytes_before": before, "bytes_after": search.index_size(project)}


def _duplicates(own: Library) -> list[dict[str, Any]]:
    pairs = [
        (number, other, cosine)
        for number in own.index.ids(NOTE).values()
        if (vector := own.index.vector(number))
        for other, cosine in own.index.nearest(vector, [NOTE], 4).items()
        if other > number and cosine > _DUPLICATE
    ]
    found = own.index.documents([number for pair in pairs for number in pair[:2]])
    return [
        {"names": [found[one][1].name, found[other][1].name], "cosine": cosine}
        for one, other, cosine in pairs
    ]


def _merge(shelf: Shelf, kept_name: str, other_name: str) -> str:
    kept, other = shelf.get(kept_name), shelf.get(other_name)
    if kept == other or AUTO in (kept.scope, other.scope):
        raise UserError("only two different notes of our own can be merged. Claude Code's are only read.")
    lacking = [part for part in (other.description, *other.body.split("\n\n")) if part not in kept.render()]
    merged = kept._replace(
        body="\n\n".join([kept.body, *lacking]).strip(), pinned=kept.pinned or other.pinned
    )
    (saved,) = shelf.remember([merged])
    shelf.archive([own for own in (kept, other) if own.path != saved.path])
    return other.name
