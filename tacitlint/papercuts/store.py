"""A folder of papercuts. Its files are edited in place, and every other byte of them is kept.

A lesson's marker is the `[hits: 3, last: 2026-09, id: kafka-lists, promoted]` at the end of one of its lines.
"""

import os
from contextlib import AbstractContextManager

from tacitlint.core import files, front_matter, home, locks, settings
from tacitlint.core.errors import UserError
from tacitlint.core.project import CLAUDE_PAPERCUTS, Project
from tacitlint.core.schema import suggestion
from tacitlint.papercuts import ids, markdown
from tacitlint.papercuts.lesson import Shape, WrittenLesson
from tacitlint.papercuts.log import Event, Log
from tacitlint.papercuts.marker import Marker
from tacitlint.papercuts.marker import place as place_marker
from tacitlint.papercuts.papercut import LessonFile, Papercut, read_files
from tacitlint.papercuts.state import State

_MAX_ID_STEM = 50  # leaves room for a suffix within the 64 characters of an id


class Store:
    """One folder of lessons: either a project's, or the user's global lessons."""

    def __init__(self, root: str, folder: str, cap: int = settings.CAP) -> None:
        self.root = root
        self.folder = folder
        self.cap = cap  # how many active lessons, the ones shown to the agent, it may hold
        self.log = Log(root, folder)

    @classmethod
    def of(cls, project: Project) -> "Store":
        return cls(project.root, folder=project.papercuts_folder, cap=project.settings.cap)

    @classmethod
    def of_global_lessons(cls) -> "Store":
        """Return the store of global lessons, which lives in the user's home folder."""
        return cls(root=home.path(), folder="papercuts", cap=settings.load_personal().cap)

    def locked(self) -> AbstractContextManager[None]:
        """Return the store's lock, and drop the cached log. Hold the lock from before reading until after writing."""
        self.log = Log(self.root, self.folder)  # another process may have added to it since it was read
        return locks.named(f"papercuts {self.root}")

    def load(self) -> list[Papercut]:
        """Read all the papercuts, whatever their state."""
        folder_states = {
            self.folder: State.OPEN,
            CLAUDE_PAPERCUTS: State.OPEN,  # where lessons may have been kept by hand, before tacitlint
            f"{self.folder}/backlog": State.BACKLOG,
            f"{self.folder}/candidates": State.CANDIDATE,
        }
        lesson_files = []
        for folder, state in folder_states.items():
            for name, data in files.read_folder(self.root, folder, ".md").items():
                if not name.endswith("/README.md"):
                    lesson_files.append(LessonFile(name, _decode(data), state))
        return read_files(lesson_files, self.log)

    def accepted(self) -> list[Papercut]:
        """Return all but the candidates, whose text nobody has reviewed yet."""
        return [papercut for papercut in self.load() if papercut.state is not State.CANDIDATE]

    def active(self) -> list[Papercut]:
        """Return the papercuts that the agent is shown."""
        return [papercut for papercut in self.load() if papercut.state.is_active]

    def get(self, lesson_id: str) -> Papercut:
        return find_by_id(self.load(), lesson_id)

    def has(self, lesson_id: str) -> bool:
        return any(papercut.id == lesson_id for papercut in self.load())

    def add(self, text: str, paths: list[str], marker: Marker, existing_lessons: list[Papercut]) -> Papercut:
        """Write a lesson to a new file, and return it. `paths` are the globs that it applies to.

        If the active ones among `existing_lessons` already fill the cap, the new lesson goes to the backlog.
        """
        taken_ids = {papercut.id for papercut in existing_lessons}
        is_full = sum(papercut.state.is_active for papercut in existing_lessons) >= self.cap
        return self._create(text, paths, marker, taken_ids, in_backlog=is_full)

    def _create(
        self, text: str, paths: list[str], marker: Marker, taken_ids: set[str], in_backlog: bool
    ) -> Papercut:
        """Write a lesson to a file named after its id, and return it. It keeps the marker's id, if free."""
        folder = f"{self.folder}/backlog" if in_backlog else self.folder
        lesson_id = self._free_id(marker.id, text, taken_ids, folder)
        name = f"{folder}/{lesson_id}.md"
        content = markdown.as_item(text, marker._replace(id=lesson_id))
        if paths:
            # The file name includes a digest of the paths, because two branches may derive the same id. If
            # git merged their lessons into one file, both would get the same `paths`.
            name = f"{folder}/{lesson_id}-{ids.short_digest(' '.join(paths))}.md"
            content = front_matter.render({"paths": paths}) + content
        # The content is parsed before it is written, so that an unreadable file is never created.
        (added,) = read_files([LessonFile(name, content, State.BACKLOG if in_backlog else State.OPEN)])
        files.write_text(files.safe_path(self.root, name), content)
        return added

    def _free_id(self, preferred: str, text: str, taken_ids: set[str], folder: str) -> str:
        """Return an id that is not taken, and that no file in `folder` is named after.

        It starts as `preferred`, or is derived from `text` if that is empty or taken. A suffix is then added
        until it is free.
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

        The id is always written into the marker, because an id that is derived from the text would change
        when the lesson is reworded.
        """
        path = files.safe_path(self.root, papercut.file)
        lines = files.split_lines(files.read_text(path))
        for copy in papercut.copies:  # usually one, but a git merge can leave a lesson in its file twice
            marker = copy.marker._replace(
                id=papercut.id,
                hits=papercut.hits if hits is None else hits,
                last_hit_month=copy.marker.last_hit_month if last_hit_month is None else last_hit_month,
                state=copy.marker.state if state is None else state,
            )
            in_table = copy.shape is Shape.ROW
            lines[copy.marker_line] = place_marker(lines[copy.marker_line], marker, in_table=in_table)
        files.write_text(path, "".join(lines))

    def mark_promoted(self, papercut: Papercut) -> None:
        """Record in the log and in the marker that a lesson has become a check."""
        self.log.adopt(papercut.id, papercut.hits)  # logs any hits that only the marker has
        self.log.append(papercut.id, Event.PROMOTED)
        self.update_marker(papercut, state=State.PROMOTED)

    def mark_advice(self, papercut: Papercut, reason: str, by_model: bool) -> None:
        """Record in the log and in the marker that no check could be made of a lesson as it is now.

        Its hits and a digest of its text are logged too, so that a new hit or an edit reopens it. `by_model`
        is true if a model has read it.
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
        """True if a model has already found no check in the lesson's present wording."""
        digest = ids.digest(papercut.text)
        attempts = self.log.history(papercut.id, Event.ADVICE)
        return any(attempt.by_model and attempt.digest == digest for attempt in attempts)

    def reword(self, papercut: Papercut, text: str) -> None:
        """Replace a lesson's text, keeping its bullet and its marker. Extra copies of it are deleted."""
        lesson = papercut.written
        if lesson.shape is not Shape.ITEM:
            raise UserError(
                f"`{papercut.id}` is not a list item, so its wording is left to you: edit {papercut.place}."
            )
        lines = files.split_lines(files.read_text(files.safe_path(self.root, papercut.file)))
        first_line = lines[lesson.start].removeprefix("\ufeff")  # a byte order mark
        bullet_match = markdown.BULLET.match(first_line)
        bullet = bullet_match[0] if bullet_match else "- "
        marker = lesson.marker._replace(id=papercut.id, hits=papercut.hits)
        replacements = dict.fromkeys(papercut.duplicates, "")
        replacements[lesson] = markdown.as_item(text, marker, bullet)
        self._replace_lessons(papercut.file, replacements)

    def remove_duplicates(self, papercut: Papercut) -> None:
        """Delete the extra copies that a merge left of a lesson. The remaining copy gets their combined marker."""
        merged = papercut.merged_marker  # the most hits, the latest month and any state among the copies
        self.update_marker(papercut, last_hit_month=merged.last_hit_month, state=merged.state)
        self._replace_lessons(papercut.file, dict.fromkeys(papercut.duplicates, ""))

    def move_to_backlog(self, papercut: Papercut) -> None:
        """Move a lesson to the backlog. It is written there first, so that a crash in between cannot lose it."""
        marker = papercut.written.marker._replace(id=papercut.id)
        # The lesson leaves behind the line above it, such as "Never:", so its text has to include that.
        text = papercut.text_in_context
        # No id counts as taken, so that the lesson can keep its own.
        self._create(text, papercut.paths, marker, taken_ids=set(), in_backlog=True)
        self.remove(papercut)

    def remove(self, papercut: Papercut) -> None:
        """Delete a lesson, and any copies of it, from its file."""
        self._replace_lessons(papercut.file, dict.fromkeys(papercut.copies, ""))

    def _replace_lessons(self, file: str, replacements: dict[WrittenLesson, str]) -> None:
        """Replace the lines of each lesson with a text. A file that is left empty is deleted."""
        path = files.safe_path(self.root, file)
        bom, original = files.split_bom(files.read_text(path))
        newline = "\r\n" if "\r\n" in original else "\n"
        lines = files.split_lines(original)
        # From the bottom up, so that the line numbers of the lessons above stay valid.
        for lesson in sorted(replacements, key=lambda lesson: lesson.start, reverse=True):
            lines[lesson.start : lesson.end] = [replacements[lesson].replace("\n", newline)]
        text = "".join(lines)
        _header, body = front_matter.split(text)
        if body.strip():
            files.write_text(path, bom + text)
        else:
            files.remove(path)


def is_only_global(project: Project, lesson_id: str) -> bool:
    """True if the user's global store has a lesson with this id and the project has none."""
    return not Store.of(project).has(lesson_id) and Store.of_global_lessons().has(lesson_id)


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
    return data.decode("utf-8", "surrogateescape")
