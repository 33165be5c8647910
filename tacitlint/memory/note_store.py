"""Reading, saving and archiving the notes that a project sees. No note is ever deleted.

A note's scope is PROJECT, GLOBAL, or AUTO for one that an agent keeps in its own folder, which we only read.
"""

import os
import time
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

from tacitlint.core import files, home, locks, redact, settings, words
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.core.schema import suggestion
from tacitlint.core.text import collapse_whitespace
from tacitlint.core.units import SECONDS_PER_DAY
from tacitlint.memory import folders, usage
from tacitlint.memory.folders import AUTO, CONTENTS_FILE, GLOBAL, PROJECT
from tacitlint.memory.note import TYPES, Note, file_stem, read_note

_LOOKUP_ORDER = (PROJECT, GLOBAL, AUTO)
_MAX_SUGGESTION_LENGTH = 300
_MAX_WORDS_FROM_NAME = 12  # in a file name
_MAX_WORDS_FROM_DESCRIPTION = 4
_MAX_CONTENTS_LINES = 160
_MAX_CONTENTS_DESCRIPTION = 120


class NoteFile(NamedTuple):
    path: str
    scope: str


class Contents(NamedTuple):
    notes: list[Note]  # the most important first
    problems: dict[str, str]  # by path, the error of each file that could not be read as a note


class ImportCounts(NamedTuple):
    imported: int
    known: int  # notes that were skipped because an identical file was already there


class NoteStore:
    """A project's notes, the global ones, and those in `agent_folders`, which are only read."""

    def __init__(self, project: Project, agent_folders: Sequence[str]) -> None:
        self.project = project
        self._folders = folders.all_folders(project, agent_folders)

    def note_files(self) -> list[NoteFile]:
        """List the notes without reading them."""
        return [
            NoteFile(path, folder.scope)
            for folder in self._folders
            for path in folders.note_paths(folder.path)
        ]

    def read(self) -> Contents:
        """Return the notes that can be read, and why the others cannot."""
        notes = []
        problems = {}
        for file in self.note_files():
            try:
                notes.append(read_note(file.path, file.scope))
            except UserError as error:
                problems[file.path] = str(error)
        return Contents(sorted(notes, key=_priority), problems)

    def notes(self) -> list[Note]:
        """Return the notes that can be read, the most important first."""
        return self.read().notes

    def get(self, name: str) -> Note:
        """Return the note with this name or file name, or raise UserError.

        If several notes match, a project note is preferred to a global note, and both to an agent's note.
        """
        notes, problems = self.read()
        notes.sort(key=lambda note: _LOOKUP_ORDER.index(note.scope))
        for note in notes:
            if name in (note.name, file_stem(note.path)):
                return note
        hint = suggestion(name, known=[note.name for note in notes])  # "Did you mean ...?", or all the names
        message = f"there is no note `{name}`. {hint[:_MAX_SUGGESTION_LENGTH]}"
        # Name the files that could not be read, since the note may be in one of them.
        raise UserError("\n".join([message, *problems.values()]))

    def save(self, drafts: Sequence[Note]) -> list[Note]:
        """Write the drafts, and return them with their names and paths.

        A draft with a name replaces the note that was saved under that name in its scope, and the old version
        is archived. If any draft has no description, raise UserError and write nothing.
        """
        if any(not draft.description.strip() for draft in drafts):
            raise UserError("the note has no text. Say what is to be remembered.")
        with _lock():
            saved = [self._write(draft) for draft in drafts]
            self._write_tables_of_contents()
        return saved

    def import_folder(self, source: str, scope: str) -> ImportCounts:
        """Copy in the notes of another folder, unchanged except that secrets are masked.

        If any note is not UTF-8 or has a newer format, raise UserError and copy nothing.
        """
        if not os.path.isdir(source):
            raise UserError(f"{source} is not a folder. Name one that holds a markdown file for each note.")
        target = folders.writable_folder(self.project, scope)
        paths = folders.note_paths(source)
        for path in paths:
            read_note(path, scope)  # only to raise before anything is copied
        imported = 0
        with _lock():
            for path in paths:
                if _copy_if_new(path, target):
                    imported += 1
            self._write_tables_of_contents()
        return ImportCounts(imported, known=len(paths) - imported)

    def forget(self, name: str) -> str:
        """Archive the note with this name, and return its path in the archive."""
        (archived_path,) = self.archive([self.get(name)])
        return archived_path

    def archive(self, notes: Iterable[Note]) -> list[str]:
        """Move notes to the archive, and return their new paths. Raise UserError for an agent's note."""
        archived_paths = []
        with _lock():
            for note in notes:
                if note.scope == AUTO:
                    raise UserError(
                        f"`{note.name}` is the agent's own note, which is only read. Delete {note.path}."
                    )
                archived_paths.append(_copy_to_archive(note.path))
                files.remove(note.path)
            self._write_tables_of_contents()
        return archived_paths

    def archive_expired(self) -> list[Note]:
        """Archive the notes that have gone unused for longer than the user's settings allow, and return them.

        Pinned notes and an agent's notes never expire.
        """
        lifetimes = _lifetimes_in_days()
        expired = [note for note in self.notes() if _has_expired(note, lifetimes[note.type])]
        self.archive(expired)
        return expired

    def merge(self, kept_name: str, other_name: str) -> Note:
        """Add to the kept note the paragraphs that only the other note has. Archive the other note, and return it."""
        kept = self.get(kept_name)
        other = self.get(other_name)
        if kept == other or AUTO in (kept.scope, other.scope):
            raise UserError("only two different notes of our own can be merged. An agent's are only read.")
        (merged,) = self.save([_combine(kept, other)])
        # `save` derives the file name from the note's name. If the kept note's file was called something
        # else, that file is left over, so it is archived too.
        self.archive([note for note in (kept, other) if note.path != merged.path])
        return other

    def _write(self, draft: Note) -> Note:
        """Write a draft, after archiving any file that it replaces. Return the note as it is read back."""
        note = _choose_file(draft, folders.writable_folder(self.project, draft.scope))
        data = _file_content(note)
        if _holds_other_content(note.path, data):
            _copy_to_archive(note.path)
        files.write_bytes(note.path, data, files.PRIVATE)
        return read_note(note.path, note.scope)

    def _write_tables_of_contents(self) -> None:
        """Write the table of contents in each of our folders that exists."""
        notes = self.notes()
        for scope in (PROJECT, GLOBAL):
            folder = folders.writable_folder(self.project, scope)
            if os.path.isdir(folder):
                contents = _table_of_contents([note for note in notes if note.scope == scope])
                files.write_text(f"{folder}/{CONTENTS_FILE}", contents, files.PRIVATE)


def _lock() -> AbstractContextManager[object]:
    """Return the lock for changing notes. All projects share it, since they share the global folder."""
    return locks.named("notes")


def _priority(note: Note) -> tuple[bool, int, float]:
    """Return a sort key: pinned notes first, then by type, then the most recently used."""
    return not note.pinned, TYPES.index(note.type), -usage.last_used(note)


def _lifetimes_in_days() -> dict[str, int]:
    """Return, for each type of note, the number of days without use after which a note expires."""
    personal = settings.load_personal()
    return {
        "user": personal.expire_user_days,
        "feedback": personal.expire_feedback_days,
        "project": personal.expire_project_days,
        "reference": personal.expire_reference_days,
    }


def _has_expired(note: Note, lifetime_in_days: int) -> bool:
    if note.pinned or note.scope == AUTO:
        return False
    return usage.last_used(note) < time.time() - lifetime_in_days * SECONDS_PER_DAY


def _combine(kept: Note, other: Note) -> Note:
    """Return `kept` with the paragraphs of `other` that it lacks. It is pinned if either is."""
    kept_text = kept.render()
    other_paragraphs = [other.description, *other.body.split("\n\n")]
    missing = [paragraph for paragraph in other_paragraphs if paragraph not in kept_text]
    body = "\n\n".join([kept.body, *missing]).strip()
    return kept._replace(body=body, pinned=kept.pinned or other.pinned)


def _choose_file(draft: Note, folder: str) -> Note:
    """Return the draft with a path in `folder`. A draft without a name is named after its file.

    Two notes can get the same file name. To avoid overwriting an unrelated note, a suffix is added until
    the file is new, already has the draft's content, or holds a note with the name that the draft was given.
    """
    stem = _preferred_stem(draft)
    while True:
        note = draft._replace(name=collapse_whitespace(draft.name) or stem, path=f"{folder}/{stem}.md")
        if not _holds_other_content(note.path, _file_content(note)):
            return note
        if draft.name and read_note(note.path).name == note.name:
            return note  # the user named the note that is to be replaced
        checksum = home.checksum(draft.searchable_text)[:4]
        stem = f"{stem}-{checksum}"


def _preferred_stem(draft: Note) -> str:
    """Return a file name without `.md`: a slug, or a hash for a text that has no Latin words."""
    title = draft.name or draft.description
    word_count = _MAX_WORDS_FROM_NAME if draft.name else _MAX_WORDS_FROM_DESCRIPTION
    return words.slug(title, keep=word_count) or f"note-{home.checksum(title)[:8]}"


def _file_content(note: Note) -> bytes:
    return note.render().encode("utf-8", "replace")


def _holds_other_content(path: str, data: bytes) -> bool:
    """True if writing `data` to `path` would overwrite something else."""
    existing = files.read_bytes(path)
    return existing is not None and existing != data


def _copy_if_new(path: str, folder: str) -> bool:
    """Copy a file into `folder`, with its secrets masked. Return False if an identical copy is already there.

    If a different file in `folder` has the same name, the copy's name gets a suffix.
    """
    data = redact.mask_credentials(files.read_text(path)).encode()
    target = f"{folder}/{os.path.basename(path)}"
    while _holds_other_content(target, data):
        target = f"{target.removesuffix('.md')}-2.md"
    if os.path.exists(target):
        return False
    # No need to wait for the disk: the original stays, and there may be thousands.
    files.write_bytes(target, data, files.PRIVATE, durable=False)
    return True


def _copy_to_archive(path: str) -> str:
    """Copy a note into the `archive` folder beside it, and return the copy's path.

    If the archive already has a file of that name, the copy's name gets a timestamp.
    """
    folder, name = os.path.split(path)
    copy = f"{folder}/archive/{name}"
    if os.path.exists(copy):
        copy = f"{copy.removesuffix('.md')}-{time.time_ns()}.md"
    files.write_bytes(copy, files.read_bytes(path) or b"", files.PRIVATE)
    return copy


def _table_of_contents(notes: Sequence[Note]) -> str:
    """Return a markdown list of the notes. If there are too many, the last line counts the rest."""
    lines = [
        f"- [{note.name}]({os.path.basename(note.path)}) — {note.description[:_MAX_CONTENTS_DESCRIPTION]}\n"
        for note in notes
    ]
    if len(lines) > _MAX_CONTENTS_LINES:
        lines = lines[: _MAX_CONTENTS_LINES - 1]
        lines.append(f"- And {len(notes) - len(lines)} more: `tacitlint recall`\n")
    return "".join(lines)
