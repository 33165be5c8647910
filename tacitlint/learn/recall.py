"""`recall`: one search over notes, lessons and instincts."""

from collections.abc import Sequence

from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.learn.instincts import store
from tacitlint.memory import folders, search
from tacitlint.memory.index import Document
from tacitlint.memory.search import NOTE, Found, Library
from tacitlint.papercuts import nearest
from tacitlint.papercuts.nearest import PAPERCUT

_INSTINCT = "instinct"
KINDS = (NOTE, PAPERCUT, _INSTINCT)


def recall(
    project: Project,
    query: str,
    limit: int = 5,
    kinds: Sequence[str] = KINDS,
    mmr: bool = False,
    rerank: bool = False,
) -> Found:
    if not query.strip():
        raise UserError("the query is empty. Say what you are looking for.")

    def find(own: Library) -> Found:
        own.hold_notes()
        own.hold(PAPERCUT, nearest.documents(project))
        own.hold(_INSTINCT, _instincts(project))
        return own.search(query, kinds, limit, mmr, rerank)

    found = search.using(project, find)
    for note in (own.document.details for own in found.matches if own.kind == NOTE):
        folders.mark_used(note["path"], note["scope"])
    return found


def _instincts(project: Project) -> dict[str, Document]:
    return {
        path: Document(
            own.id, f"{own.trigger}: {own.action}", {"description": own.action, "scope": store.scope(path)}
        )
        for path, own in store.load(project).items()
        if not own.deprecated
    }
