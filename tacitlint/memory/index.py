"""The search index: documents of several kinds, their words in FTS5, and their vectors.

All of it is derived from files, so it can be deleted at any time.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from typing import Any, NamedTuple, TypeVar

import apsw

from tacitlint.core import files, words
from tacitlint.core.text import replace_surrogates
from tacitlint.memory.database import IN_JSON_LIST, Database
from tacitlint.memory.vectors import VectorTable

Result = TypeVar("Result")
Splitter = Callable[[str], list[str]]  # returns the words by which a text is found

_MAX_QUERY_TERMS = 64
_DAMAGED_INDEX_ERRORS = (apsw.CorruptError, apsw.NotADBError, apsw.SQLError, UnicodeDecodeError)


class Document(NamedTuple):
    name: str
    text: str
    details: dict[str, Any]  # any JSON object; it is not searched, and is handed back with a match


class StoredDocument(NamedTuple):
    kind: str
    document: Document


class Occurrence(NamedTuple):
    """How often one document has a word."""

    document_id: int
    times: int
    document_bytes: int


class Index:
    """The documents in one database. A caller identifies a document by its kind and a key.

    The index also gives each document a numeric id, which changes whenever the document does.
    """

    def __init__(self, path: str, split: Splitter = words.tokens) -> None:
        self._database = Database(path)
        self._split = split
        self.vectors = VectorTable(self._database)

    def close(self) -> None:
        self._database.close()

    def sync(
        self, kind: str, stamps: Mapping[str, str], read_document: Callable[[str], Document | None]
    ) -> None:
        """Add, replace and delete documents of one kind, so that the index has exactly the keys in `stamps`.

        A stamp is any text that changes whenever its document does. `read_document` is called only for a key
        whose stamp is new or has changed. If it returns None, the key is left out.
        """
        stored_stamps = dict(self._database.execute("SELECT key, stamp FROM documents WHERE kind = ?", kind))
        if stored_stamps == stamps:
            return
        removed_keys = stored_stamps.keys() - stamps.keys()
        changed = {key: read_document(key) for key in stamps if stored_stamps.get(key) != stamps[key]}
        with self._database.transaction():
            for key in [*removed_keys, *changed]:
                self._delete(kind, key)
            for key, document in changed.items():
                if document is not None:
                    self._insert(kind, key, stamps[key], document)

    def ids(self, kind: str) -> list[int]:
        """Return the ids of all documents of one kind."""
        rows = self._database.execute("SELECT id FROM documents WHERE kind = ? ORDER BY key", kind)
        return [document_id for (document_id,) in rows]

    def find_id(self, kind: str, key: str) -> int | None:
        document_id: int | None = self._database.value(
            "SELECT id FROM documents WHERE kind = ? AND key = ?", kind, key
        )
        return document_id

    def documents(self, ids: Sequence[int]) -> dict[int, StoredDocument]:
        """Return the documents by id. A document that another process has deleted meanwhile is left out."""
        rows = self._database.execute(
            f"SELECT id, kind, name, text, details FROM documents WHERE id {IN_JSON_LIST}", json.dumps(ids)
        )
        return {
            document_id: StoredDocument(kind, Document(name, text, json.loads(details)))
            for document_id, kind, name, text, details in rows
        }

    def bm25(self, query: str, kinds: Sequence[str]) -> dict[int, float]:
        """Return, by id, the BM25 score of each document that shares a word with the query. Higher is better."""
        terms = _query_terms(query)
        if not terms:
            return {}
        # Quoted, so that no word is read as FTS5 syntax.
        any_term = " OR ".join(f'"{term}"' for term in terms)
        # CROSS JOIN makes SQLite search `words` once, instead of once for each document. FTS5's `bm25` is
        # lower for a better match, so it is negated.
        rows = self._database.execute(
            "SELECT id, -bm25(words) FROM words CROSS JOIN documents ON id = words.rowid "
            f"WHERE words MATCH ? AND kind {IN_JSON_LIST}",
            any_term,
            json.dumps(kinds),
        )
        return dict(rows)

    def size(self) -> int:
        """Return the number of documents of all kinds."""
        count: int = self._database.value("SELECT count(*) FROM documents")
        return count

    def occurrences(self, query_words: list[str]) -> dict[str, list[Occurrence]]:
        """Return, by the stem of each query word, the documents that contain the stem, and how often."""
        # `instances` is FTS5's view of the table `words`. It has a row for each time that a stem (`term`)
        # appears in a document (`doc`).
        self._database.execute(
            "CREATE VIRTUAL TABLE IF NOT EXISTS temp.instances USING fts5vocab(main, words, instance)"
        )
        sql = (
            "SELECT id, times, octet_length(text) FROM documents JOIN "
            "(SELECT doc, count(*) AS times FROM instances WHERE term = ? GROUP BY doc) ON id = doc"
        )
        return {
            stem: [Occurrence(*row) for row in self._database.execute(sql, stem)]
            for stem in self._database.stems(query_words)
        }

    def shrink(self) -> None:
        """Give unused space back to the disk."""
        # This adds no row. It is FTS5's command to merge the parts of its index.
        self._database.execute("INSERT INTO words(words) VALUES('optimize')")
        self._database.execute("VACUUM")

    def _delete(self, kind: str, key: str) -> None:
        """Delete a document and its words, if it exists. Its vector is left for `vectors.open` to drop."""
        document_id = self._database.value(
            "DELETE FROM documents WHERE kind = ? AND key = ? RETURNING id", kind, key
        )
        if document_id is not None:
            self._database.execute("DELETE FROM words WHERE rowid = ?", document_id)

    def _insert(self, kind: str, key: str, stamp: str, document: Document) -> None:
        """Add a document and its words, but no vector yet. Lone surrogates are replaced, as SQLite rejects them."""
        self._database.execute(
            "INSERT INTO documents(kind, key, stamp, name, text, details) VALUES(?, ?, ?, ?, ?, ?)",
            kind,
            key,
            stamp,
            replace_surrogates(document.name),
            replace_surrogates(document.text),
            json.dumps(document.details),
        )
        # We split the words ourselves, since FTS5 would take a run of ideographs for a single word.
        tokens = self._split(f"{document.name} {document.text}")
        self._database.execute(
            "INSERT INTO words(rowid, text) VALUES(last_insert_rowid(), ?)", " ".join(tokens)
        )


def with_index(path: str, work: Callable[[Index], Result], split: Splitter = words.tokens) -> Result:
    """Call `work` with the index at `path` open, and return its result.

    If the index turns out to be damaged, `work` is called again with an empty index. If the disk cannot hold
    an index, `work` is called with an empty index in memory. So `work` must sync the documents that it needs.
    """

    def run(location: str) -> Result:
        with closing(Index(location, split)) as index:
            return work(index)

    try:
        files.ensure_private(path)  # creates the file before SQLite does, so that only the user can read it
        try:
            return run(path)
        except _DAMAGED_INDEX_ERRORS:
            files.remove(path)
            files.remove(f"{path}-journal")  # SQLite's rollback journal, which belongs to the damaged file
            files.ensure_private(path)
            return run(path)
    except (apsw.Error, OSError):
        return run(":memory:")


def _query_terms(query: str) -> list[str]:
    """Return a query's distinct words, without stop words and up to a limit.

    If the query consists only of stop words, all of them are returned.
    """
    tokens = list(dict.fromkeys(words.tokens(query)))
    keywords = [token for token in tokens if token not in words.STOP_WORDS]
    return keywords[:_MAX_QUERY_TERMS] or tokens
