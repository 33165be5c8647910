"""The derived index: FTS5 for words and sqlite-vec for vectors. It can be deleted at any time."""

import importlib.util
import json
import os
from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import apsw

from tacitlint.core import words
from tacitlint.core.errors import UserError

_SCHEMA = """
CREATE TABLE IF NOT EXISTS documents(
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind, key, stamp, name, text, details, embedded DEFAULT 0,
    UNIQUE(kind, key));
CREATE INDEX IF NOT EXISTS backlog ON documents(kind) WHERE NOT embedded;
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(text, tokenize='porter unicode61');
CREATE TABLE IF NOT EXISTS meta(key PRIMARY KEY, value);
"""
_MAX_QUERY_WORDS = 64
_AMONG = "IN (SELECT value FROM json_each(?))"

Vector = Sequence[float]


class Document(NamedTuple):
    name: str
    text: str
    details: dict[str, Any]  # handed back with a result


class Index:
    def __init__(self, path: str) -> None:
        self._db = apsw.Connection(path)
        self._db.set_busy_timeout(10_000)
        self._db.execute(f"PRAGMA synchronous = NORMAL; {_SCHEMA}")

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        self._db.execute("BEGIN IMMEDIATE")  # a reader that turns writer would fail instead of waiting
        try:
            yield
            self._db.execute("COMMIT")
        finally:
            if self._db.in_transaction:
                self._db.execute("ROLLBACK")

    def _rows(self, query: str, *values: Any) -> list[Any]:
        return list(self._db.execute(query, values))

    def _meta(self, key: str) -> Any:
        return self._db.execute("SELECT value FROM meta WHERE key = ?", (key,)).get

    def sync(self, kind: str, stamps: Mapping[str, str], read: Callable[[str], Document]) -> None:
        """Make one kind equal `stamps`, which has for each key something that changes with its document."""
        known = dict(self._rows("SELECT key, stamp FROM documents WHERE kind = ?", kind))
        if known == stamps:
            return
        fresh = {key: read(key) for key in stamps if known.get(key) != stamps[key]}
        with self._writing():
            for key in (known.keys() - stamps.keys()) | fresh.keys():
                for (gone,) in self._rows(
                    "DELETE FROM documents WHERE kind = ? AND key = ? RETURNING id", kind, key
                ):
                    self._rows("DELETE FROM words WHERE rowid = ?", gone)
            for key, own in fresh.items():
                row = (kind, key, stamps[key], _text(own.name), _text(own.text), json.dumps(own.details))
                self._rows(
                    "INSERT INTO documents(kind, key, stamp, name, text, details) VALUES(?,?,?,?,?,?)", *row
                )
                spaced = " ".join(words.tokens(f"{own.name} {own.text}"))
                self._rows("INSERT INTO words(rowid, text) VALUES(last_insert_rowid(), ?)", spaced)

    def documents(self, ids: Sequence[int]) -> dict[int, tuple[str, Document]]:
        rows = self._rows(
            f"SELECT id, kind, name, text, details FROM documents WHERE id {_AMONG}", json.dumps(ids)
        )
        return {row[0]: (row[1], Document(row[2], row[3], json.loads(row[4]))) for row in rows}

    def ids(self, kind: str) -> dict[str, int]:
        return dict(self._rows("SELECT key, id FROM documents WHERE kind = ?", kind))

    def bm25(self, query: str, kinds: Sequence[str]) -> dict[int, float]:
        """Each word is quoted, so that no query is syntax."""
        tokens = list(dict.fromkeys(words.tokens(query)))
        terms = [word for word in tokens if word not in words.STOP_WORDS][:_MAX_QUERY_WORDS] or tokens
        select = "SELECT id, -bm25(words) FROM words CROSS JOIN documents ON id = words.rowid"
        match = " OR ".join(f'"{term}"' for term in terms)
        return (
            dict(self._rows(f"{select} WHERE words MATCH ? AND kind {_AMONG}", match, json.dumps(kinds)))
            if terms
            else {}
        )

    def use_vectors(self, signature: str, dimensions: int) -> None:
        """Vectors of another model, and of documents that have gone, are dropped."""
        try:
            # By path: importing the package would import numpy.
            package = importlib.util.find_spec("sqlite_vec")
            self._db.enable_load_extension(True)
            self._db.load_extension(os.path.join(os.path.dirname((package and package.origin) or ""), "vec0"))
        except (apsw.ExtensionLoadingError, AttributeError) as error:
            raise UserError(f"sqlite-vec does not load here ({error})") from error
        if self._meta("model") != signature:
            with self._writing():
                self._new_vectors("float", dimensions)
                self._rows(
                    "UPDATE documents SET embedded = 0; REPLACE INTO meta VALUES('model', ?)", signature
                )
        stale = self._rows("SELECT rowid FROM vectors EXCEPT SELECT id FROM documents")
        if stale:
            with self._writing():
                self._db.executemany("DELETE FROM vectors WHERE rowid = ?", stale)

    def _new_vectors(self, element: str, dimensions: int) -> None:
        columns = f"embedding {element}[{dimensions}] distance_metric=cosine, kind text, chunk_size=64"
        self._db.execute(f"DROP TABLE IF EXISTS vectors; CREATE VIRTUAL TABLE vectors USING vec0({columns})")
        self._rows("REPLACE INTO meta VALUES('element', ?)", element)

    @property
    def element(self) -> str:
        return str(self._meta("element") or "float")

    def _packed(self, vector: Vector) -> tuple[str, bytes]:
        """The SQL for a vector, and its bytes. A cosine ignores scale, so int8 may use its whole range."""
        if self.element == "float":
            return "?", array("f", vector).tobytes()
        scale = 127 / max(map(abs, vector))
        return "vec_int8(?)", array("b", [round(value * scale) for value in vector]).tobytes()

    def backlog(self, kinds: Sequence[str]) -> list[tuple[int, str]]:
        return self._rows(
            f"SELECT id, text FROM documents WHERE NOT embedded AND kind {_AMONG}", json.dumps(kinds)
        )

    def store(self, vectors: Mapping[int, Vector]) -> None:
        with self._writing():
            self._insert(vectors)

    def _insert(self, vectors: Mapping[int, Vector]) -> None:
        mark = "UPDATE documents SET embedded = 1 WHERE id = ? AND NOT embedded RETURNING kind"
        for number, vector in vectors.items():
            for (kind,) in self._rows(mark, number):  # none, if another process was first
                slot, data = self._packed(vector)
                self._rows(
                    f"INSERT INTO vectors(rowid, embedding, kind) VALUES(?, {slot}, ?)", number, data, kind
                )

    def vector(self, number: int) -> Vector | None:
        data = self._db.execute("SELECT embedding FROM vectors WHERE rowid = ?", (number,)).get
        return array("f" if self.element == "float" else "b", data) if data else None

    def nearest(self, vector: Vector, kinds: Sequence[str], count: int) -> dict[int, float]:
        slot, data = self._packed(vector)
        query = f"SELECT rowid, 1 - distance FROM vectors WHERE embedding MATCH {slot} AND k = ? AND kind = ?"
        return {number: cosine for kind in kinds for number, cosine in self._rows(query, data, count, kind)}

    def cosines(self, vector: Vector, ids: Sequence[int]) -> dict[int, float]:
        slot, data = self._packed(vector)
        query = f"SELECT rowid, 1 - vec_distance_cosine(embedding, {slot}) FROM vectors WHERE rowid = ?"
        return {number: cosine for own in ids for number, cosine in self._rows(query, data, own)}

    def quantize(self, dimensions: int) -> None:
        if self.element == "float":
            with self._writing():
                vectors = {
                    own: array("f", data) for own, data in self._rows("SELECT rowid, embedding FROM vectors")
                }
                self._new_vectors("int8", dimensions)
                self._db.execute("UPDATE documents SET embedded = 0")
                self._insert(vectors)

    def shrink(self) -> None:
        self._db.execute("INSERT INTO words(words) VALUES('optimize'); VACUUM")


def _text(text: str) -> str:
    return text.encode("utf-8", "replace").decode()
