"""The folders of notes that one project sees. Nothing in them is ever deleted, only archived."""

import os
import time
from collections.abc import Iterable, Sequence

from filelock import BaseFileLock

from tacitlint.core import files, home, words
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.core.schema import suggestion
from tacitlint.memory import folders, note
from tacitlint.memory.folders import AUTO, CONTENTS, GLOBAL, PROJECT
from tacitlint.memory.note import TYPES, Note

_CONTENTS_LINES = 160


class Shelf:
    def __init__(self, project: Project) -> None:
        self._folders = folders.of(project)

    def notes(self) -> list[Note]:
        """By priority: pinned ones, then by type, then the most lately used."""
        found = [
            note.read(entry.path, scope)
            for scope, own in self._folders.items()
            for entry in folders.listing(own)
        ]
        return sorted(
            found, key=lambda own: (not own.pinned, TYPES.index(own.type), -folders.last_use(own.path))
        )

    def get(self, name: str) -> Note:
        notes = sorted(self.notes(), key=lambda own: list(self._folders).index(own.scope))
        for own in notes:
            if name in (own.name, os.path.basename(own.path).removesuffix(".md")):
                return own
        raise UserError(f"there is no note `{name}`. {suggestion(name, [own.name for own in notes])[:300]}")

    def remember(self, drafts: Sequence[Note]) -> list[Note]:
        """A draft that names a note replaces it, and the former text is archived."""
        for draft in drafts:
            if not draft.description.strip():
                raise UserError("the note has no text. Say what is to be remembered.")
        with _locked():
            saved = [self._save(draft) for draft in drafts]
            self._write_contents()
        return saved

    def _save(self, draft: Note) -> Note:
        stem = words.slug(draft.name, keep=12) if draft.name else words.slug(draft.description)
        stem = stem or f"note-{home.key(draft.name or draft.description)[:8]}"
        while True:
            named = draft._replace(name=" ".join(draft.name.split()) or stem)
            path, data = f"{self._folders[draft.scope]}/{stem}.md", named.render().encode("utf-8", "replace")
            present = files.read_bytes(path)
            if present in (None, data) or (draft.name and note.read(path).name == named.name):
                break
            stem = f"{stem}-{home.key(draft.text)[:4]}"
        if present not in (None, data):
            _keep_copy(path)
        files.write_bytes(path, data, 0o600)
        return note.read(path, draft.scope)

    def copy_in(self, folder: str, is_global: bool) -> tuple[int, int]:
        """Returns how many notes were new, and how many were here already."""
        if not os.path.isdir(folder):
            raise UserError(f"{folder} is not a folder. Name one that holds a markdown file for each note.")
        target, entries, added = self._folders[GLOBAL if is_global else PROJECT], folders.listing(folder), 0
        with _locked():
            for entry in entries:
                data, path = files.read_bytes(entry.path) or b"", f"{target}/{entry.name}"
                while files.read_bytes(path) not in (None, data):
                    path = f"{path.removesuffix('.md')}-2.md"
                if not os.path.exists(path):
                    files.write_bytes(path, data, 0o600, durable=False)
                    added += 1
            self._write_contents()
        return added, len(entries) - added

    def archive(self, notes: Iterable[Note]) -> list[str]:
        """Returns where each is now."""
        places = []
        with _locked():
            for own in notes:
                if own.scope == AUTO:
                    raise UserError(
                        f"`{own.name}` is Claude Code's own note, which is only read. Delete {own.path}."
                    )
                places.append(_keep_copy(own.path))
                files.remove(own.path)
            self._write_contents()
        return places

    def expire(self) -> list[Note]:
        settings = home.settings()
        stale = [
            own
            for own in self.notes()
            if own.scope != AUTO
            and not own.pinned
            and folders.last_use(own.path) < time.time() - settings[f"expire_{own.type}_days"] * 86400
        ]
        self.archive(stale)
        return stale

    def _write_contents(self) -> None:
        notes = self.notes()
        for scope in (PROJECT, GLOBAL):
            lines = [
                f"- [{own.name}]({os.path.basename(own.path)}) — {own.description[:120]}"
                for own in notes
                if own.scope == scope
            ]
            if len(lines) > _CONTENTS_LINES:
                lines[_CONTENTS_LINES - 1 :] = [
                    f"- And {len(lines) - _CONTENTS_LINES + 1} more: `tacitlint recall`"
                ]
            if os.path.isdir(self._folders[scope]):
                files.write_text(
                    f"{self._folders[scope]}/{CONTENTS}", "".join(f"{own}\n" for own in lines), 0o600
                )


def draft(text: str, kind: str, why: str, how: str, name: str, is_global: bool, pinned: bool) -> Note:
    """The first line of `text` describes the note."""
    description, _, rest = text.encode("utf-8", "replace").decode().strip().partition("\n")
    parts = [rest.strip(), why and f"**Why:** {why}", how and f"**How to apply:** {how}"]
    return Note(
        name,
        description.strip(),
        kind,
        "\n\n".join(filter(None, parts)),
        pinned,
        GLOBAL if is_global else PROJECT,
    )


def _locked() -> BaseFileLock:
    return home.lock("notes")


def _keep_copy(path: str) -> str:
    folder, name = os.path.split(path)
    kept = f"{folder}/archive/{name}"
    if os.path.exists(kept):
        kept = f"{kept.removesuffix('.md')}-{time.time_ns()}.md"
    files.write_bytes(kept, files.read_bytes(path) or b"", 0o600)
    return kept
