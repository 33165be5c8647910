"""The SQLite database behind the index."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import apsw

# The table `words` is the full-text index. It has a row for each document, under the document's id.
# The table `vectors` has a row under the same id once the document is `embedded`. `VectorTable` creates that
# table, since its shape depends on the model.
# AUTOINCREMENT never reuses an id, so a deleted document's vector cannot be mistaken for a new document's.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS documents(
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind, key, stamp, name, text, details, embedded DEFAULT 0,
    UNIQUE(kind, key));
CREATE INDEX IF NOT EXISTS backlog ON documents(kind) WHERE NOT embedded;
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(text, tokenize='porter unicode61');
CREATE TABLE IF NOT EXISTS meta(key PRIMARY KEY, value);
"""
_BUSY_TIMEOUT_MS = 10_000

# SQL for "is one of these". Its parameter is a JSON list, so there is no limit on the number of values.
IN_JSON_LIST = "IN (SELECT value FROM json_each(?))"


class Database:
    def __init__(self, path: str) -> None:
        self._connection = apsw.Connection(path)
        self._connection.set_busy_timeout(_BUSY_TIMEOUT_MS)
        self.execute("PRAGMA synchronous = NORMAL")  # fewer waits for the disk, as the index can be rebuilt
        self.execute(_SCHEMA)

    def close(self) -> None:
        self._connection.close()

    def execute(self, sql: str, *parameters: Any) -> list[Any]:
        """Run SQL, and return all the rows that it gives."""
        return list(self._connection.execute(sql, parameters))

    def value(self, sql: str, *parameters: Any) -> Any:
        """Run SQL that gives at most one value, and return that value or None."""
        return self._connection.execute(sql, parameters).get  # a property of apsw's cursor, not a method

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commit what the block writes, or roll it back if the block raises."""
        # Take the write lock at once. A transaction that reads first would fail, and not wait, if another
        # process held the lock by the time of its first write.
        self.execute("BEGIN IMMEDIATE")
        try:
            yield
            self.execute("COMMIT")
        finally:
            if self._connection.in_transaction:
                self.execute("ROLLBACK")

    def get_meta(self, key: str) -> str | None:
        """Return a stored fact about the index, such as which model made its vectors, or None if it is unset."""
        value: str | None = self.value("SELECT value FROM meta WHERE key = ?", key)
        return value

    def set_meta(self, key: str, value: str) -> None:
        self.execute("REPLACE INTO meta VALUES(?, ?)", key, value)

    def stems(self, words: list[str]) -> list[str]:
        """Return the words as the full-text index stores them: `Running` gives `run`, and `café` gives `cafe`."""
        tokenize = self._connection.fts5_tokenizer("porter", ["unicode61"])
        text = " ".join(words).encode()
        stems = tokenize(text, apsw.FTS5_TOKENIZE_QUERY, None, include_offsets=False, include_colocated=False)
        return [str(stem) for stem in stems]

    def load_extension(self, path: str) -> None:
        self._connection.enable_load_extension(True)
        self._connection.load_extension(path)
