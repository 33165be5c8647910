"""A folder of papercuts. Its files are edited in place, and every other byte of them is kept.

A lesson's marker is the `[hits: 3, last: 2026-09, id: kafka-lists, promoted]` at the end of one of its lines.
A papercut is a lesson with its id, hits and state. It can have several copies in its file, because a git merge of
two branches that changed the same line keeps both versions.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import NamedTuple

from tacitlint.core import files, front_matter, home, locks, redact, settings
from tacitlint.core.errors import UserError
from tacitlint.core.project import CLAUDE_PAPERCUTS, Project
from tacitlint.core.schema import suggestion
from tacitlint.papercuts import fields, ids, markdown
from tacitlint.papercuts.file_edit import LessonFileEdit
from tacitlint.papercuts.lesson import Shape
from tacitlint.papercuts.log import Entry, Event, Log
from tacitlint.papercuts.marker import Marker
from tacitlint.papercuts.papercut import (
    LessonFile,
    Papercut,
    parse_file,
    read_files,
    removed_id,
    resolve_ids_and_states,
)
from tacitlint.papercuts.state import State

_MAX_ID_STEM = 50  # leaves room for a suffix within the 64 characters of an id
_SUFFIX = ".md"
_TEXT_SUFFIXES = (".md", ".markdown", ".mdc", ".mdx", ".txt")  # what someone may have written lessons in


class Contents(NamedTuple):
    papercuts: list[Papercut]
    problems: list[str]  # one for each file that could not be read, such as one with a merge conflict


class Occupancy:
    """The ids that a store's lessons use, and how many of the lessons count towards its cap."""

    def __init__(self, papercuts: list[Papercut]) -> None:
        self.ids: set[str] = set()
        self.active_count = 0
        for papercut in papercuts:
            self.add(papercut)

    def add(self, papercut: Papercut) -> None:
        self.ids.add(papercut.id)
        if papercut.state.is_active:
            self.active_count += 1


class Store:
    """One folder of lessons: either a project's, or the user's global lessons."""

    def __init__(self, root: str, folder: str, cap: int = settings.CAP) -> None:
        self.root = root
        self.folder = folder
        self.cap = cap  # how many active lessons, the ones shown to the agent, it may hold
        self.log = Log(root, folder)
        # By file, while `batched_edits` is in effect.
        self._open_edits: dict[str, LessonFileEdit] | None = None

    @classmethod
    def of(cls, project: Project) -> "Store":
        return cls(project.root, folder=project.papercuts_folder, cap=project.settings.cap)

    @classmethod
    def of_global_lessons(cls) -> "Store":
        """Return the store of global lessons, which lives in tacitlint's data folder."""
        return cls(root=home.path(), folder="papercuts", cap=settings.load_personal().cap)

    def locked(self) -> AbstractContextManager[None]:
        """Return the store's lock, and drop the cached log. Hold the lock from before reading until after writing."""
        self.log = Log(self.root, self.folder)  # another process may have added to it since it was read
        return locks.named(f"papercuts {self.root}")

    def read(
        self, parse: Callable[[LessonFile], list[Papercut]] = parse_file, reopens_advice: bool = True
    ) -> Contents:
        """Return the papercuts in all readable files, whatever their state, and a problem for each other file.

        An unreadable log is reported as a problem too. `parse` lets a caller cache the parsing of files. If
        `reopens_advice` is False, a lesson marked as advice stays advice even if it has changed since, which saves
        reading the whole log.
        """
        parsed, problems = self._parse_files(parse)
        try:
            return Contents(resolve_ids_and_states(parsed, self.log, reopens_advice), problems)
        except UserError as error:  # the log cannot be read, as when a newer tacitlint wrote to it
            return Contents(resolve_ids_and_states(parsed, log=None), [*problems, str(error)])

    def leftovers(self) -> list[Papercut]:
        """Return the lessons that were retired or merged, but are still in a file. `read` leaves them out."""
        if not self.log.removals:  # saves reading the files
            return []
        parsed, _problems = self._parse_files(parse_file)
        leftovers = []
        for papercut in parsed:
            if logged_id := removed_id(papercut, self.log):
                leftovers.append(papercut._replace(id=logged_id))  # the marker may have no id
        return leftovers

    def _parse_files(self, parse: Callable[[LessonFile], list[Papercut]]) -> Contents:
        """Parse the `.md` files in the store's folders, except READMEs. Ids and states are not resolved yet."""
        parsed = []
        problems = []
        for folder, state in self._folder_states().items():
            for name, data in files.read_folder(self.root, folder, _SUFFIX).items():
                if name.endswith("/README.md"):
                    continue
                try:
                    parsed += parse(LessonFile(name, _decode(data), state))
                except UserError as error:
                    problems.append(str(error))
        return Contents(parsed, problems)

    def load(self) -> list[Papercut]:
        """Return all the papercuts. Raise UserError if a file cannot be read, since its ids are then unknown."""
        papercuts, problems = self.read()
        if problems:
            raise UserError("\n".join(problems))
        return papercuts

    def _folder_states(self) -> dict[str, State]:
        """Return the folders that are read, each with the state that it gives its lessons."""
        return {
            self.folder: State.OPEN,
            CLAUDE_PAPERCUTS: State.OPEN,  # where lessons may have been kept by hand, before tacitlint
            f"{self.folder}/backlog": State.BACKLOG,
            f"{self.folder}/candidates": State.CANDIDATE,
        }

    def unread_files(self) -> list[str]:
        """Return the paths in the store where someone may have put lessons that tacitlint does not read.

        Examples are a `.txt` file, a file in an unknown subfolder, and a symlink to a folder.
        """
        read_folders = self._folder_states()
        unread = set()
        for top in (self.folder, CLAUDE_PAPERCUTS):
            for name in _text_files_and_linked_folders(self.root, top):
                folder = name.rpartition("/")[0]
                # `name` is either a file or a symlink to a folder, such as a linked `backlog`.
                is_read = name in read_folders or (folder in read_folders and name.endswith(_SUFFIX))
                is_link_to_log = name == f"{self.folder}/log"
                if not is_read and not is_link_to_log:
                    unread.add(name)
        return sorted(unread)

    def unread_notices(self) -> list[str]:
        """Return a sentence for each of the `unread_files`."""
        return [
            f"{name} is not read. Lessons go in `.md` files directly in {self.folder}/."
            for name in self.unread_files()
        ]

    def accepted(self) -> list[Papercut]:
        """Return all but the candidates, whose text nobody has reviewed yet."""
        return [papercut for papercut in self.load() if papercut.state is not State.CANDIDATE]

    def active(self) -> list[Papercut]:
        """Return the open and advice papercuts, which are those that count towards the cap."""
        return [papercut for papercut in self.load() if papercut.state.is_active]

    def get(self, lesson_id: str) -> Papercut:
        """Read the files again, and return the papercut with this id. Raise UserError if there is none."""
        papercuts = self.load()
        if removal := self.log.removals.get(lesson_id):
            raise UserError(f"`{lesson_id}` {describe_removal(removal)}.")
        return find_by_id(papercuts, lesson_id)

    def has(self, lesson_id: str) -> bool:
        return any(papercut.id == lesson_id for papercut in self.read().papercuts)

    def knows(self, lesson_id: str) -> bool:
        """True if the store has this lesson, or had it until the lesson was retired or merged."""
        with suppress(UserError):  # ignore an unreadable log, as `has` does
            if lesson_id in self.log.removals:
                return True
        return self.has(lesson_id)

    def add(self, text: str, paths: list[str], marker: Marker, existing_lessons: list[Papercut]) -> Papercut:
        """Write a lesson to a new file, and return it. `paths` are the globs that it applies to.

        If the active ones among `existing_lessons` already fill the cap, the new lesson goes to the backlog.
        """
        return self.add_next(text, paths, marker, Occupancy(existing_lessons))

    def add_next(self, text: str, paths: list[str], marker: Marker, occupancy: Occupancy) -> Papercut:
        """Write a lesson, with its credentials masked, to a new file. Count it in `occupancy`, and return it.

        To add many lessons, pass one `occupancy` to every call, so that the store is read only once.
        """
        # The caller will log the new lesson. If the log is unreadable, fail now, before a file is written.
        self.log.require_readable()
        is_full = occupancy.active_count >= self.cap
        taken_ids = occupancy.ids.union(self.log.removals)
        added = self._create(redact.mask_credentials(text), paths, marker, taken_ids, in_backlog=is_full)
        occupancy.add(added)
        return added

    def _create(
        self, text: str, paths: list[str], marker: Marker, taken_ids: set[str], in_backlog: bool
    ) -> Papercut:
        """Write a lesson to a new file named after its id, and return the lesson. The id is `marker.id`, if free."""
        folder = f"{self.folder}/backlog" if in_backlog else self.folder
        lesson_id = self._free_id(marker.id, text, taken_ids, folder)
        name = f"{folder}/{lesson_id}.md"
        if paths:
            # Two branches may derive the same id for lessons with different paths. The digest keeps their files
            # apart. If git merged the lessons into one file, both would get the same `paths`.
            name = f"{folder}/{lesson_id}-{ids.short_digest(' '.join(paths))}.md"

        content = markdown.as_item(text, marker._replace(id=lesson_id))
        # Add no front matter if the text's "Scope:" field already gives the paths. Front matter overrules that
        # field, so editing the field would have no effect.
        if paths and paths != fields.scope_globs(text):
            content = front_matter.render({"paths": paths}) + content
        # The content is parsed before it is written, so that an unreadable file is never created.
        (added,) = read_files([LessonFile(name, content, State.BACKLOG if in_backlog else State.OPEN)])
        files.write_text(files.safe_path(self.root, name), content)
        return added

    def _free_id(self, preferred: str, text: str, taken_ids: set[str], folder: str) -> str:
        """Return an id that is not taken, and that no file in `folder` is named after.

        Start with `preferred`. If `preferred` is empty or taken, derive an id from `text` instead. Then add suffixes
        until the id is free.
        """
        lesson_id = preferred
        if not lesson_id or lesson_id in taken_ids:
            lesson_id = ids.derive(text, taken_ids)
        while lesson_id in taken_ids or os.path.lexists(os.path.join(self.root, folder, f"{lesson_id}.md")):
            lesson_id = f"{lesson_id[:_MAX_ID_STEM]}-{ids.short_digest(lesson_id + text)}"
        return lesson_id

    def update_marker(
        self,
        papercut: Papercut,
        hits: int | None = None,
        last_hit_month: str | None = None,
        state: str | None = None,
    ) -> None:
        """Change the given parts of a lesson's marker. A part that is None stays as it is.

        The exception is `hits`: if it is None, each copy of the lesson gets the most hits that any copy has.

        The id is always written into the marker, because an id that is derived from the text would change
        when the lesson is reworded.
        """
        with self._editing(papercut.file) as edit:
            for copy in papercut.copies:  # usually one, but a git merge can leave a lesson in its file twice
                marker = copy.marker._replace(
                    id=papercut.id,
                    hits=papercut.hits if hits is None else hits,
                    last_hit_month=copy.marker.last_hit_month if last_hit_month is None else last_hit_month,
                    state=copy.marker.state if state is None else state,
                )
                edit.set_marker(copy, marker)

    def mark_promoted(self, papercut: Papercut) -> None:
        """Record in the log and in the marker that a lesson has become a check."""
        self.log.adopt(papercut.id, papercut.hits)  # logs any hits that only the marker has
        self.log.append(papercut.id, Event.PROMOTED)
        self.update_marker(papercut, state=State.PROMOTED)

    def mark_advice(self, papercut: Papercut, reason: str, by_model: bool) -> None:
        """Record in the log and in the marker that no check could be made of a lesson as it is now.

        The lesson's hits and a digest of its text are logged too, so that a new hit or an edit reopens the lesson.
        `by_model` is true if a model also tried to draft a check.
        """
        details: dict[str, str | int] = {
            "reason": reason,
            "hits": papercut.hits,
            "digest": ids.digest(papercut.text),
        }
        if by_model:
            details["by"] = "model"
        self.log.adopt(papercut.id, papercut.hits)  # logs any hits that only the marker has
        self.log.append(papercut.id, Event.ADVICE, source="", **details)
        self.update_marker(papercut, state=State.ADVICE)

    def is_read_by_model(self, papercut: Papercut) -> bool:
        """True if a model has already tried and failed to draft a check from the lesson's present wording."""
        digest = ids.digest(papercut.text)
        attempts = self.log.history(papercut.id, Event.ADVICE)
        return any(attempt.by_model and attempt.digest == digest for attempt in attempts)

    def reword(self, papercut: Papercut, text: str) -> None:
        """Replace a lesson's text, keeping its bullet and its marker. Extra copies of it are deleted."""
        require_list_item(papercut)
        with self._editing(papercut.file) as edit:
            edit.rewrite(papercut.as_written, text, _combined_marker(papercut))
            edit.delete(papercut.duplicates)

    def remove_duplicates(self, papercut: Papercut) -> None:
        """Delete the extra copies of a lesson. The remaining copy gets the combined marker of all the copies."""
        if papercut.inherited_text:
            # Some lines are only in an extra copy. Rewrite the remaining copy with the full text, to keep them.
            self.reword(papercut, papercut.text)
            return
        with self._editing(papercut.file) as edit:
            edit.set_marker(papercut.as_written, _combined_marker(papercut))
            edit.delete(papercut.duplicates)

    def move_to_backlog(self, papercut: Papercut) -> None:
        """Move a lesson to the backlog. It is written there first, so that a crash in between cannot lose it."""
        marker = _combined_marker(papercut)
        # The line above the lesson, such as "Never:", stays in the old file, so work that line into the text.
        text = papercut.text_in_context
        # No id counts as taken, so that the lesson can keep its own.
        self._create(text, papercut.paths, marker, taken_ids=set(), in_backlog=True)
        self.remove(papercut)

    def remove(self, papercut: Papercut, placeholder: str = "") -> None:
        """Delete a lesson, and any copies of it, from its file.

        A file that has nothing left is deleted too, unless there is a `placeholder` to leave in it as a comment.
        """
        with self._editing(papercut.file) as edit:
            edit.delete(papercut.copies)
            if placeholder:
                edit.keep_file(placeholder)

    @contextmanager
    def batched_edits(self) -> Iterator[None]:
        """Delay all edits until the end of the `with` block, and then write each edited file once.

        Until then no line moves, so the papercuts from one `load` stay valid, and each of them can be edited once.
        """
        self._open_edits = {}
        try:
            yield
        finally:  # even after an error, since the log and the backlog already reflect the edits so far
            edits, self._open_edits = self._open_edits, None
            for edit in edits.values():
                edit.save()

    @contextmanager
    def _editing(self, file: str) -> Iterator[LessonFileEdit]:
        """Give an edit of a file. It is saved at the end of the `with` block, or of the batch if there is one."""
        if self._open_edits is None:
            edit = LessonFileEdit(self.root, file)
            yield edit
            edit.save()
        else:
            if file not in self._open_edits:
                self._open_edits[file] = LessonFileEdit(self.root, file)
            yield self._open_edits[file]


def _text_files_and_linked_folders(root: str, folder: str) -> Iterator[str]:
    """Yield the text files and the links to folders at any depth below `folder`, as paths from `root`.

    Hidden files and READMEs are left out.
    """
    if not os.path.isdir(os.path.join(root, folder)):
        return
    for entry in os.scandir(files.safe_path(root, folder)):
        name = f"{folder}/{entry.name}"
        stem, suffix = os.path.splitext(entry.name.lower())
        if entry.name.startswith(".") or stem == "readme":
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _text_files_and_linked_folders(root, name)
        elif entry.is_dir() or suffix in _TEXT_SUFFIXES:  # a link is not followed, as it may lead anywhere
            yield name


def _combined_marker(papercut: Papercut) -> Marker:
    """Return the lesson's marker with its id, and the most hits, latest month and any state among its copies."""
    # `combined_marker` drops the parts that a person added to the marker, so put them back.
    unknown_parts = papercut.as_written.marker.unknown_parts
    return papercut.combined_marker._replace(id=papercut.id, unknown_parts=unknown_parts)


def require_list_item(papercut: Papercut) -> None:
    """Raise UserError unless the lesson is a list item, the only shape that tacitlint can reword."""
    if papercut.as_written.shape is not Shape.ITEM:
        raise UserError(
            f"`{papercut.id}` is not a list item, so its wording is left to you: edit {papercut.place}."
        )


def require_unique_id(papercut: Papercut) -> None:
    """Raise UserError if this lesson's marker repeats an earlier lesson's id. The log cannot tell them apart."""
    if papercut.has_duplicate_id:
        raise UserError(
            f"{papercut.place} has the id `{papercut.combined_marker.id}`, like an earlier lesson. "
            "Keep one wording, or give one another id."
        )


def is_only_global(project: Project, lesson_id: str) -> bool:
    """True if an id refers to a lesson in the user's global store, and not to one in the project.

    An existing lesson wins over a retired or merged one. In a tie, the project wins.
    """
    project_store, global_store = Store.of(project), Store.of_global_lessons()
    if project_store.has(lesson_id):
        return False
    if global_store.has(lesson_id):
        return True
    return global_store.knows(lesson_id) and not project_store.knows(lesson_id)


def describe_removal(removal: Entry) -> str:
    """Return what became of a lesson, as a phrase such as "was merged into `a` on 2026-09-30"."""
    if removal.into:
        return f"was merged into `{removal.into}` on {removal.day}"
    reason = f" ({removal.reason})" if removal.reason else ""
    return f"was retired on {removal.day}{reason}"


def find_by_id(papercuts: list[Papercut], lesson_id: str) -> Papercut:
    """Return the papercut with this id, or raise a `UserError` that suggests a similar id."""
    for papercut in papercuts:
        if papercut.id == lesson_id:
            return papercut
    known_ids = [papercut.id for papercut in papercuts]
    raise UserError(f"there is no lesson `{lesson_id}`. {suggestion(lesson_id, known_ids)}")


def read_outside(project: Project, path: str) -> list[Papercut]:
    """Return the lessons of a markdown file that belongs to no store."""
    data = files.read_bytes(path)
    if data is None:
        raise UserError(f"{path} does not exist.")
    return read_files([LessonFile(project.relative(path) or path, _decode(data))])


def _decode(data: bytes) -> str:
    """Return a file's text. Bytes that are not UTF-8 become surrogates, which the parser refuses."""
    return data.decode("utf-8", "surrogateescape")
