"""One project's index with its model: hand it documents, and search them."""

import functools
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import apsw

from tacitlint.core import files, home, progress
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.memory import folders, models, note, ranking
from tacitlint.memory.index import Document, Index
from tacitlint.memory.ranking import Match

Result = TypeVar("Result")
NOTE = "note"
BM25 = "bm25"
_BATCH = 32  # vectors to a transaction, so that a kill loses little


class Found(NamedTuple):
    matches: list[Match]
    embedder: str  # the model that really ranked them, or "bm25"
    notice: str = ""  # why it was BM25 alone

    def as_json(self) -> dict[str, Any]:
        results = [
            own.document.details
            | {
                "name": own.document.name,
                "kind": own.kind,
                "score": own.score,
                "cosine": own.cosine,
                "bm25": own.bm25,
            }
            for own in self.matches
        ]
        return {"embedder": self.embedder, "notice": self.notice, "results": results}


class Library:
    def __init__(self, project: Project, index: Index) -> None:
        self._project, self.index = project, index
        self.embedder, self.notice, self.dimensions = BM25, "", 0

    def hold(self, kind: str, documents: Mapping[str, Document]) -> None:
        self.index.sync(
            kind, {key: home.key(ascii(own)) for key, own in documents.items()}, documents.__getitem__
        )

    def hold_notes(self) -> None:
        """Only files that changed are read."""
        entries = {
            ascii(entry.path): (entry, scope)
            for scope, folder in folders.of(self._project).items()
            for entry in folders.listing(folder)
        }

        def read(key: str) -> Document:
            own = note.read(entries[key][0].path, entries[key][1])
            details = {name: getattr(own, name) for name in ("type", "description", "why", "scope", "path")}
            return Document(own.name, own.text, details)

        self.index.sync(
            NOTE, {key: str(files.stamp(entry.stat())) for key, (entry, _) in entries.items()}, read
        )

    def embed(self, kinds: Sequence[str], patience: int | None = None) -> bool:
        """Bring the vectors up to date, unless more than `patience` are missing. Tell whether they can be used."""
        self.embedder = BM25
        try:
            choice, model = models.embedder()
            self.index.use_vectors(choice.signature, model.dimensions)
        except UserError as error:
            self.notice = f"BM25 alone: {error}."
            return False
        backlog, self.dimensions = self.index.backlog(kinds), model.dimensions
        if patience is not None and len(backlog) > patience:
            self.notice = f"BM25 alone: {len(backlog)} documents are yet to be embedded."
            return False
        for start in progress.track(starts := range(0, len(backlog), _BATCH), len(starts), "Embedding"):
            self.index.store({number: model.embed(text) for number, text in backlog[start : start + _BATCH]})
        self.embedder, self.notice = choice.name, ""
        return True

    def search(
        self,
        query: str,
        kinds: Sequence[str],
        limit: int,
        mmr: bool = False,
        rerank: bool = False,
        patience: int | None = None,
    ) -> Found:
        query = query.encode("utf-8", "replace").decode()
        vector = models.embedder()[1].embed(query) if self.embed(kinds, patience) else None
        matches = ranking.rank(
            self.index, query, vector, kinds, max(limit, ranking.SHORTLIST * (mmr or rerank))
        )
        if rerank:
            judge = functools.partial(models.reranker().relevance, query)
            matches = sorted(
                (own._replace(score=judge(own.document.text)) for own in matches), key=lambda own: -own.score
            )
        if mmr and vector:
            matches = ranking.diversify(self.index, matches)
        return Found(matches[:limit], self.embedder, self.notice)


def index_path(project: Project) -> str:
    return project.personal("index-1.sqlite")


def using(project: Project, work: Callable[[Library], Result]) -> Result:
    """A damaged index is built anew, and where the disk cannot hold one, it is built in memory."""

    def attempt(path: str) -> Result:
        index = Index(path)
        try:
            return work(Library(project, index))
        finally:
            index.close()

    path = index_path(project)
    try:
        try:
            home.private_file(path)
            return attempt(path)
        except (apsw.CorruptError, apsw.NotADBError, apsw.SQLError, UnicodeDecodeError):
            for suffix in ("", "-journal"):
                files.remove(path + suffix)
            home.private_file(path)
            return attempt(path)
    except (apsw.Error, OSError):
        return attempt(":memory:")


def index_size(project: Project) -> int:
    return os.path.getsize(index_path(project)) if os.path.exists(index_path(project)) else 0
