"""The documents' vectors, in a sqlite-vec table."""

import importlib.util
import json
import os
from array import array
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import apsw

from tacitlint.core.errors import UserError
from tacitlint.memory.database import IN_JSON_LIST, Database

Vector = Sequence[float]

# How each element of a vector is stored.
_FLOAT = "float"
_INT8 = "int8"
_INT8_MAX = 127
# The same two, as `array` calls them.
_FLOAT_TYPECODE = "f"
_INT8_TYPECODE = "b"


class PendingDocument(NamedTuple):
    """A document that has no vector yet."""

    id: int
    text: str


class _SqlVector(NamedTuple):
    placeholder: str  # what stands for the vector in SQL
    data: bytes  # the parameter for that placeholder


class VectorTable:
    """A vector for each document id. Call `open` before anything else."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def open(self, model_signature: str, dimensions: int) -> None:
        """Load sqlite-vec and prepare the table for a model. Raise UserError if sqlite-vec does not load.

        Vectors that another model made, and the vectors of deleted documents, are dropped.
        """
        _load_sqlite_vec(self._database)
        if self._database.get_meta("model") != model_signature:  # also in a new index, which has no table yet
            with self._database.transaction():
                self._reset(_FLOAT, dimensions)
                self._database.set_meta("model", model_signature)
        self._delete_orphans()

    @property
    def element_type(self) -> str:
        """Either "float", or "int8" once the vectors are quantized."""
        return self._database.get_meta("element") or _FLOAT

    def backlog(self, kinds: Sequence[str]) -> list[PendingDocument]:
        """Return the documents of these kinds that are yet to be embedded."""
        rows = self._database.execute(
            f"SELECT id, text FROM documents WHERE NOT embedded AND kind {IN_JSON_LIST}", json.dumps(kinds)
        )
        return [PendingDocument(document_id, text) for document_id, text in rows]

    def add(self, vectors: Mapping[int, Vector]) -> None:
        """Store vectors by their document's id."""
        with self._database.transaction():
            for document_id, vector in vectors.items():
                self._insert(document_id, vector)

    def get(self, document_id: int) -> Vector | None:
        """Return a document's vector, or None if it has none. A quantized vector keeps only its direction."""
        data = self._database.value("SELECT embedding FROM vectors WHERE rowid = ?", document_id)
        if not data:
            return None
        if self.element_type == _FLOAT:
            return array(_FLOAT_TYPECODE, data)
        return array(_INT8_TYPECODE, data)

    def nearest(self, vector: Vector, kinds: Sequence[str], count: int) -> dict[int, float]:
        """Return the cosines, by document id, of the `count` nearest documents of each kind."""
        target = self._to_sql(vector)
        # In sqlite-vec, `MATCH ... AND k = ?` finds the k nearest rows. Their `distance` is 1 - cosine.
        sql = (
            "SELECT rowid, 1 - distance FROM vectors "
            f"WHERE embedding MATCH {target.placeholder} AND k = ? AND kind = ?"
        )
        cosines: dict[int, float] = {}
        for kind in kinds:
            cosines.update(self._database.execute(sql, target.data, count, kind))
        return cosines

    def cosines(self, vector: Vector, document_ids: Sequence[int]) -> dict[int, float]:
        """Return the cosine between `vector` and each of these documents that has a vector."""
        target = self._to_sql(vector)
        cosine = f"1 - vec_distance_cosine(embedding, {target.placeholder})"
        sql = f"SELECT rowid, {cosine} FROM vectors WHERE rowid = ?"
        cosines: dict[int, float] = {}
        for document_id in document_ids:
            cosines.update(self._database.execute(sql, target.data, document_id))
        return cosines

    def quantize(self, dimensions: int) -> None:
        """Store the vectors as int8 from now on, in a quarter of the space."""
        if self.element_type == _INT8:
            return
        with self._database.transaction():
            rows = self._database.execute("SELECT rowid, embedding FROM vectors")
            self._reset(_INT8, dimensions)
            for document_id, data in rows:
                # After the reset, `_insert` converts each vector to int8.
                self._insert(document_id, array(_FLOAT_TYPECODE, data))

    def _reset(self, element_type: str, dimensions: int) -> None:
        """Replace the table with an empty one, and mark every document as not embedded."""
        # `chunk_size` is not a column. It is the number of vectors for which sqlite-vec takes space at a time.
        columns = f"embedding {element_type}[{dimensions}] distance_metric=cosine, kind text, chunk_size=64"
        self._database.execute("DROP TABLE IF EXISTS vectors")
        self._database.execute(f"CREATE VIRTUAL TABLE vectors USING vec0({columns})")
        self._database.execute("UPDATE documents SET embedded = 0")
        self._database.set_meta("element", element_type)

    def _delete_orphans(self) -> None:
        """Delete the vectors whose documents no longer exist.

        Deleting a document leaves its vector behind, because sqlite-vec may not be loaded at that time.
        """
        orphans = self._database.execute("SELECT rowid FROM vectors EXCEPT SELECT id FROM documents")
        if not orphans:
            return
        with self._database.transaction():
            for (document_id,) in orphans:
                self._database.execute("DELETE FROM vectors WHERE rowid = ?", document_id)

    def _insert(self, document_id: int, vector: Vector) -> None:
        """Store a document's vector, and mark the document as embedded."""
        kind = self._database.value(
            "UPDATE documents SET embedded = 1 WHERE id = ? AND NOT embedded RETURNING kind", document_id
        )
        if kind is None:
            return  # another process has embedded or deleted the document meanwhile
        embedding = self._to_sql(vector)
        self._database.execute(
            f"INSERT INTO vectors(rowid, embedding, kind) VALUES(?, {embedding.placeholder}, ?)",
            document_id,
            embedding.data,
            kind,
        )

    def _to_sql(self, vector: Vector) -> _SqlVector:
        """Return the vector in the form that the table stores."""
        if self.element_type == _FLOAT:
            return _SqlVector(placeholder="?", data=array(_FLOAT_TYPECODE, vector).tobytes())
        # A cosine ignores scale, so each vector is stretched over the whole range of int8.
        scale = _INT8_MAX / max(abs(value) for value in vector)
        scaled = [round(value * scale) for value in vector]
        return _SqlVector(placeholder="vec_int8(?)", data=array(_INT8_TYPECODE, scaled).tobytes())


def _load_sqlite_vec(database: Database) -> None:
    """Load the extension by its path, since importing the `sqlite_vec` package would import numpy."""
    package = importlib.util.find_spec("sqlite_vec")
    if package is None or package.origin is None:
        raise UserError("sqlite-vec does not load here (it is not installed)")
    try:
        database.load_extension(os.path.join(os.path.dirname(package.origin), "vec0"))
    except (apsw.ExtensionLoadingError, AttributeError) as error:
        # The AttributeError comes from an apsw that was built without support for extensions.
        raise UserError(f"sqlite-vec does not load here ({error})") from error
