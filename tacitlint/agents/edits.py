"""Work out what an agent's edit will do to the files, from that agent's rules for rewriting one file."""

import functools
import os
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tacitlint.core import files
from tacitlint.core.change import Change, FileChange


class EditFails(Exception):
    """The agent will surely reject the whole call, as when the text to replace is not there."""


class EditUnsure(Exception):
    """The result cannot be predicted, as when it depends on a fuzzy match or on an earlier call."""


class FileEdit(NamedTuple):
    """What a call does to one file. Paths are absolute.

    `rewrite` takes the file's bytes, or None if there is no file, and returns the bytes that the agent will
    leave, or None if it deletes the file. It may raise `EditFails` or `EditUnsure`.
    """

    path: str
    rewrite: Callable[[bytes | None], bytes | None]
    former_path: str = ""  # set if the file is moved; `rewrite` then gets the bytes at this path

    @property
    def source_path(self) -> str:
        return self.former_path or self.path


def abstain(before: bytes | None) -> bytes:
    """Raise EditUnsure. This is the `rewrite` of an edit whose result the payload does not determine."""
    raise EditUnsure


class Prediction(NamedTuple):
    change: Change  # empty if the agent will reject the call
    unsure_paths: list[str]  # the files whose new text is not known; in `change` they keep their old text


def predict(edits: Sequence[FileEdit]) -> Prediction:
    """Return the change that the edits of one call will make. Each edit sees the result of the earlier edits."""
    read_once = functools.cache(_read)
    # Both dicts are keyed by a file's path after the edits so far. A move takes its entries to the new path.
    new_bytes: dict[str, bytes | None] = {}  # None for a deleted file
    former_paths: dict[str, str] = {}  # the path before the first edit
    unsure_paths = []
    for edit in edits:
        source = edit.source_path
        before = new_bytes.pop(source) if source in new_bytes else read_once(source)
        former_paths[edit.path] = former_paths.pop(source, source)
        try:
            new_bytes[edit.path] = edit.rewrite(before)
        except EditUnsure:
            new_bytes[edit.path] = before or b""
            unsure_paths.append(edit.path)
        except EditFails:
            # Trust the failure only if `before` is what the agent will see. It is not if an earlier edit of
            # the file was unsure, or if `_read` cut the file short.
            if source not in unsure_paths and len(before or b"") <= files.MAX_FILE_BYTES:
                return Prediction(Change([]), unsure_paths=[])
            new_bytes[edit.path] = before
    changes = [
        _file_change(path, former_paths[path], read_once(former_paths[path]), after)
        for path, after in new_bytes.items()
    ]
    # Leave out a file that exists neither before nor after, as when one call creates and deletes it.
    real_changes = [file for file in changes if file.before is not None or file.after is not None]
    return Prediction(Change(real_changes), unsure_paths)


def _read(path: str) -> bytes | None:
    """Return a file's bytes, or None if it is not a regular file.

    Reading stops one byte past the size limit, which is enough to tell that a file is too large to check.
    """
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        return file.read(min(os.path.getsize(path), files.MAX_FILE_BYTES + 1))


def _file_change(path: str, former_path: str, before: bytes | None, after: bytes | None) -> FileChange:
    """Return a file's change as text. A side that is binary or too large gets a fixed text that says so.

    CRLF becomes LF only in the new text, so a caller that compares the two must convert the old text too.
    """
    old_text = None if before is None else files.source_text(before)
    new_text = None if after is None else files.source_text(after.replace(b"\r\n", b"\n"))
    return FileChange(path, former_path, old_text, new_text)
