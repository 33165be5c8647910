"""Searching a project's index: hand it documents, and it embeds and ranks them."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from tacitlint.core import files, home, progress
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.core.text import replace_surrogates
from tacitlint.memory import models, ranking
from tacitlint.memory.index import Document, Index, with_index
from tacitlint.memory.models import Role
from tacitlint.memory.note import NoteSummary, read_note
from tacitlint.memory.note_store import NoteStore
from tacitlint.memory.ranking import Match

Result = TypeVar("Result")

NOTE = "note"  # the kind of document that a note is

_NO_EMBEDDER = "bm25"
_VECTORS_PER_TRANSACTION = 32  # few, so that a process that is killed loses little work
_SHORTLIST_SIZE = 20  # the matches that MMR and the reranker choose from


class VectorStatus(NamedTuple):
    """Whether a search can compare vectors, or has to rank by BM25 alone."""

    embedder: str  # the name of the model that ranks, or "bm25"
    notice: str = ""  # why only BM25 can be used; "" if vectors can be compared
    dimensions: int = 0  # 0 if no model could be loaded
    has_backlog: bool = False  # there is a model, but too many documents are yet to be embedded

    @property
    def is_ready(self) -> bool:
        return not self.notice


class SearchResults(NamedTuple):
    matches: list[Match]
    status: VectorStatus
    problems: list[str]  # one for each file that was refused, and so not searched

    def as_json(self) -> dict[str, Any]:
        return {
            "embedder": self.status.embedder,
            "notice": self.status.notice,
            "results": [match.as_json() for match in self.matches],
            "problems": self.problems,
        }


class Searcher:
    """An open index, together with the user's models. `with_searcher` makes one."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self.problems: list[str] = []  # whoever syncs documents adds one for each file that was refused

    def sync(self, kind: str, documents: Mapping[str, Document]) -> None:
        """Make `documents`, given by key, the only documents of this kind in the index."""
        # The index replaces a document whose stamp has changed. Here the stamp is a checksum of the document.
        stamps = {key: home.checksum(ascii(document)) for key, document in documents.items()}
        self.index.sync(kind, stamps, read_document=lambda key: documents[key])

    def sync_notes(self, store: NoteStore) -> None:
        """Bring the index's notes up to date with `store`. Only the files that have changed are read."""
        # The key is the path, escaped because SQLite rejects text that is not valid UTF-8.
        note_files = {ascii(file.path): file for file in store.note_files()}
        # A stamp, made of the file's size, times and inode, changes whenever the file does.
        stamps = {key: str(files.stamp(os.stat(file.path))) for key, file in note_files.items()}

        def read_document(key: str) -> Document | None:
            file = note_files[key]
            try:
                note = read_note(file.path, file.scope)
            except UserError as error:
                # The file stays out of the index, so each later search retries it and reports it again.
                self.problems.append(str(error))
                return None
            return Document(note.name, note.searchable_text, details=note.summary()._asdict())

        self.index.sync(NOTE, stamps, read_document)

    def open_vectors(self) -> VectorStatus:
        """Load the embedder, and return whether vectors can be used. Nothing is embedded.

        Vectors that another model made, and the vectors of deleted documents, are dropped.
        """
        return self.update_vectors(kinds=[])

    def update_vectors(self, kinds: Sequence[str], max_backlog: int | None = None) -> VectorStatus:
        """Embed the documents of these kinds that have no vector, and return whether vectors can be used.

        If more than `max_backlog` documents lack a vector, nothing is embedded. If the model or sqlite-vec is
        missing, no error is raised: the status says so.
        """
        try:
            model = models.current(Role.EMBEDDER)
            embedder = models.load_embedder(model)
            self.index.vectors.open(model.signature, embedder.dimensions)  # drops another model's vectors
        except UserError as error:
            return VectorStatus(_NO_EMBEDDER, notice=f"BM25 alone: {error}.")

        backlog = self.index.vectors.backlog(kinds)
        if max_backlog is not None and len(backlog) > max_backlog:
            notice = f"BM25 alone: {len(backlog)} documents are yet to be embedded."
            return VectorStatus(_NO_EMBEDDER, notice, embedder.dimensions, has_backlog=True)

        batch_starts = range(0, len(backlog), _VECTORS_PER_TRANSACTION)
        for start in progress.track(batch_starts, total=len(batch_starts), label="Embedding"):
            batch = backlog[start : start + _VECTORS_PER_TRANSACTION]
            self.index.vectors.add({document.id: embedder.embed(document.text) for document in batch})
        return VectorStatus(model.name, dimensions=embedder.dimensions)

    def search(
        self,
        query: str,
        kinds: Sequence[str],
        limit: int,
        *,
        mmr: bool = False,
        rerank: bool = False,
        max_backlog: int | None = None,
    ) -> SearchResults:
        """Return the documents of these kinds that match the query best.

        `mmr` (maximal marginal relevance) prefers matches that differ from each other, and is ignored without
        vectors. `rerank` orders the best matches with a second model, which reads the query and each text
        together, and raises UserError if that model is not set up. Documents that have no vector are embedded
        first; if there are more than `max_backlog` of them, BM25 ranks alone.
        """
        query = replace_surrogates(query)  # SQLite and the tokenizers reject lone surrogates
        status = self.update_vectors(kinds, max_backlog)
        vector = None
        if status.is_ready:
            vector = models.load_embedder(models.current(Role.EMBEDDER)).embed(query)

        count = max(limit, _SHORTLIST_SIZE) if mmr or rerank else limit
        matches = ranking.rank(self.index, query, vector, kinds, count)
        if rerank:
            reranker = models.load_reranker(models.current(Role.RERANKER))
            matches = ranking.rerank(matches, query, reranker.relevance)
        if mmr and status.is_ready:
            matches = ranking.diversify(self.index, matches)
        return SearchResults(matches[:limit], status, self.problems)

    def neighbours(self, kind: str, key: str, limit: int, *, use_vectors: bool) -> list[Match]:
        """Return the documents of a kind that are most like the document with this key, itself included.

        Set `use_vectors` only after `update_vectors` has reported that the vectors are ready.
        """
        document_id = self.index.find_id(kind, key)
        if document_id is None:  # no document has this key
            return []
        stored = self.index.documents([document_id])[document_id]
        vector = self.index.vectors.get(document_id) if use_vectors else None
        return ranking.rank(self.index, query=stored.document.text, vector=vector, kinds=[kind], limit=limit)


def with_searcher(project: Project, work: Callable[[Searcher], Result]) -> Result:
    """Call `work` with the project's index open, and return its result.

    `work` must sync the documents that it needs: if the index is damaged, `work` is called again with an
    empty index.
    """
    return with_index(_index_path(project), lambda index: work(Searcher(index)))


def note_summary(match: Match) -> NoteSummary:
    """Return the note's summary that is stored with a match. The match's kind must be NOTE."""
    return NoteSummary(**match.document.details)


def index_size(project: Project) -> int:
    """Return the size of the project's index in bytes, or 0 if there is none."""
    path = _index_path(project)
    return os.path.getsize(path) if os.path.exists(path) else 0


def _index_path(project: Project) -> str:
    return project.personal_path("index-1.sqlite")  # the number is the version of the schema
