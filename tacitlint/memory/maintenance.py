"""Looking after the notes and their index: status, embedding new notes, and compaction."""

from collections import Counter
from typing import Any, NamedTuple

from tacitlint.memory import search
from tacitlint.memory.index import Index
from tacitlint.memory.note_store import NoteStore
from tacitlint.memory.search import NOTE, Searcher, VectorStatus

_DUPLICATE_COSINE = 0.95
_NEIGHBOURS_COMPARED = 4  # includes the note itself, which is always the nearest


class Status(NamedTuple):
    """The state of the memory. The fields are the keys of its JSON form."""

    embedder: str
    notice: str  # why only BM25 can be used; "" if vectors can be compared
    dimensions: int
    vectors: str | None  # "float" or "int8"; None without a model
    to_embed: int
    notes: dict[str, int]  # the number of notes of each type
    index_bytes: int


class Duplicates(NamedTuple):
    """Two notes that say nearly the same."""

    names: tuple[str, str]
    cosine: float


class Compaction(NamedTuple):
    """What `compact` did and found. The fields are the keys of its JSON form."""

    embedder: str
    notice: str
    duplicates: list[Duplicates]
    archived: list[str]  # the names of notes
    bytes_before: int
    bytes_after: int

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"duplicates": [pair._asdict() for pair in self.duplicates]}


def status(store: NoteStore) -> Status:
    """Return which embedder is really in use, and how many notes there are. Nothing is embedded."""
    counts_by_type = Counter(note.type for note in store.notes())

    def inspect(searcher: Searcher) -> Status:
        searcher.sync_notes(store)
        vector_status = searcher.open_vectors()
        element_type = None
        notes_without_vector = 0
        if vector_status.is_ready:
            element_type = searcher.index.vectors.element_type
            notes_without_vector = len(searcher.index.vectors.backlog(kinds=[NOTE]))
        return Status(
            embedder=vector_status.embedder,
            notice=vector_status.notice,
            dimensions=vector_status.dimensions,
            vectors=element_type,
            to_embed=notes_without_vector,
            notes=dict(counts_by_type),
            index_bytes=search.index_size(store.project),
        )

    return search.with_searcher(store.project, inspect)


def update_index(store: NoteStore) -> None:
    """Index and embed the notes that are new or have changed."""
    search.with_searcher(store.project, lambda searcher: _index_notes(searcher, store))


def compact(store: NoteStore, merge: tuple[str, str] | None = None) -> Compaction:
    """Archive expired notes, store the vectors as int8, and list near-duplicate notes.

    `merge` names two notes to merge first: the one to keep, and the one to archive.
    """
    update_index(store)  # so that the sizes before and after are those of a complete index
    bytes_before = search.index_size(store.project)
    archived = []
    if merge:
        kept_name, archived_name = merge
        archived_note = store.merge(kept_name, archived_name)
        archived.append(archived_note)
    archived += store.archive_expired()

    def compact_index(searcher: Searcher) -> Compaction:
        vector_status = _index_notes(searcher, store)  # again, since notes have been merged or archived
        duplicates = []
        if vector_status.is_ready:
            searcher.index.vectors.quantize(vector_status.dimensions)
            duplicates = _find_duplicates(searcher.index)
        searcher.index.shrink()
        return Compaction(
            embedder=vector_status.embedder,
            notice=vector_status.notice,
            duplicates=duplicates,
            archived=[note.name for note in archived],
            bytes_before=bytes_before,
            bytes_after=search.index_size(store.project),
        )

    return search.with_searcher(store.project, compact_index)


def _index_notes(searcher: Searcher, store: NoteStore) -> VectorStatus:
    """Bring the index's notes up to date and embed them. Return whether vectors can be used."""
    searcher.sync_notes(store)
    return searcher.update_vectors([NOTE])


def _find_duplicates(index: Index) -> list[Duplicates]:
    """Return pairs of notes whose vectors are nearly the same. A note is compared only with its nearest few."""
    note_ids = index.ids(NOTE)
    names = {note_id: stored.document.name for note_id, stored in index.documents(note_ids).items()}
    duplicates = []
    for note_id in note_ids:
        vector = index.vectors.get(note_id)
        if vector is None:
            continue  # another process has only just added the note
        cosine_by_id = index.vectors.nearest(vector, kinds=[NOTE], count=_NEIGHBOURS_COMPARED)
        for other_id, cosine in cosine_by_id.items():
            is_new_pair = other_id > note_id  # not the note itself, and each pair only once
            # `names` lacks any note that another process has added meanwhile.
            if is_new_pair and other_id in names and cosine > _DUPLICATE_COSINE:
                duplicates.append(Duplicates((names[note_id], names[other_id]), cosine))
    return duplicates
