"""A folder of papercuts, edited in place with every other byte kept."""

import os
from functools import cached_property
from typing import Any

from filelock import BaseFileLock

from tacitlint.core import files, front_matter, home, settings
from tacitlint.core.errors import UserError
from tacitlint.core.project import CLAUDE_PAPERCUTS, Project
from tacitlint.core.schema import suggestion
from tacitlint.papercuts import ids, log, markdown, marker, papercut
from tacitlint.papercuts.papercut import ADVICE, BACKLOG, CANDIDATE, OPEN, Papercut


class Store:
    def __init__(self, root: str, folder: str, cap: int = settings.CAP) -> None:
        self.root, self.folder, self.cap = root, folder, cap

    @classmethod
    def of(cls, project: Project) -> "Store":
        return cls(project.root, project.papercuts, project.settings["cap"])

    @classmethod
    def personal(cls) -> "Store":
        """The global tier."""
        return cls(home.path(), "papercuts", home.settings()["cap"])

    @cached_property
    def log(self) -> log.Log:
        return log.Log(self.root, self.folder)

    def locked(self) -> BaseFileLock:
        """Hold this from before reading until after writing."""
        vars(self).pop("log", None)
        return home.lock(f"papercuts {self.root}")

    def load(self) -> list[Papercut]:
        folders = {
            self.folder: OPEN,
            CLAUDE_PAPERCUTS: OPEN,
            f"{self.folder}/backlog": BACKLOG,
            f"{self.folder}/candidates": CANDIDATE,
        }
        texts = {
            name: (data.decode("utf-8", "surrogateescape"), state)
            for folder, state in folders.items()
            for name, data in files.read_folder(self.root, folder, ".md").items()
            if not name.endswith("/README.md")
        }
        return [own._replace(state=OPEN) if self._is_reopened(own) else own for own in papercut.read(texts)]

    def _is_reopened(self, own: Papercut) -> bool:
        """An edit or a new hit gives advice another chance to become a check."""
        verdicts = self.log.events(own.id, log.ADVICE) if own.state == ADVICE else []
        return bool(verdicts) and not any(
            (verdict.get("digest"), verdict.get("hits")) == (ids.digest(own.text), own.hits)
            for verdict in verdicts
        )

    def get(self, lesson_id: str) -> Papercut:
        return named(self.load(), lesson_id)

    def add(self, text: str, paths: list[str], own: marker.Marker, present: list[Papercut]) -> Papercut:
        """A lesson in a file of its own: in the backlog, if the tier is at its cap."""
        taken = {lesson.id for lesson in present}
        name = own.id if own.id and own.id not in taken else ids.derive(text, taken)
        is_full = sum(lesson.state in (OPEN, ADVICE) for lesson in present) >= self.cap
        folder = f"{self.folder}/backlog" if is_full else self.folder
        while name in taken or os.path.lexists(os.path.join(self.root, folder, f"{name}.md")):
            name = f"{name[:50]}-{ids.digest(name + text)[:4]}"
        # Two branches may come to one id. Merged into one file, their lessons would share a scope.
        file = f"{folder}/{name}-{ids.digest(' '.join(paths))[:4]}.md" if paths else f"{folder}/{name}.md"
        content = front_matter.render({"paths": paths} if paths else {}) + markdown.as_item(
            text, own._replace(id=name)
        )
        (added,) = papercut.read({file: (content, BACKLOG if is_full else OPEN)})
        files.write_text(files.within(self.root, file), content)
        return added

    def mark(self, own: Papercut, **changes: Any) -> None:
        """Change a lesson's marker, and write its id down so that it outlasts rewording."""
        path = files.within(self.root, own.file)
        lines = files.split_lines(files.read_text(path))
        for lesson in (own.lesson, *own.twins):
            updated = lesson.marker._replace(**{"id": own.id, "hits": own.hits, **changes})
            lines[lesson.marker_line] = marker.place(
                lines[lesson.marker_line], updated, lesson.shape == "row"
            )
        files.write_text(path, "".join(lines))

    def reword(self, own: Papercut, text: str) -> None:
        if own.lesson.shape != "item":
            raise UserError(f"`{own.id}` is no list item, so its wording is left to you: edit {own.place}.")
        first = files.split_lines(files.read_text(files.within(self.root, own.file)))[own.lesson.start]
        bullet = markdown.BULLET.match(first.removeprefix("\ufeff"))
        item = markdown.as_item(
            text, own.lesson.marker._replace(id=own.id, hits=own.hits), bullet[0] if bullet else "- "
        )
        self._replace(own.file, {own.lesson: item} | dict.fromkeys(own.twins, ""))

    def join_twins(self, own: Papercut) -> None:
        """Drop the lines that only repeat the lesson, and keep what their markers knew."""
        last = max(lesson.marker.last for lesson in (own.lesson, *own.twins))
        self.mark(own, last=last, state=max(lesson.marker.state for lesson in (own.lesson, *own.twins)))
        self._replace(own.file, dict.fromkeys(own.twins, ""))

    def shelve(self, own: Papercut) -> None:
        """Move a lesson to the backlog: written there first, so that a kill cannot lose it."""
        Store(self.root, self.folder, cap=0).add(
            own.text_in_context, own.paths, own.lesson.marker._replace(id=own.id), []
        )
        self.remove(own)

    def remove(self, own: Papercut) -> None:
        self._replace(own.file, dict.fromkeys((own.lesson, *own.twins), ""))

    def _replace(self, file: str, texts: dict[markdown.Lesson, str]) -> None:
        path = files.within(self.root, file)
        bom, original = files.split_bom(files.read_text(path))
        lines = files.split_lines(original)
        for lesson in sorted(texts, key=lambda own: -own.start):
            lines[lesson.start : lesson.end] = [
                texts[lesson].replace("\n", "\r\n" if "\r\n" in original else "\n")
            ]
        if front_matter.split("".join(lines))[1].strip():
            files.write_text(path, bom + "".join(lines))
        else:
            files.remove(path)


def named(papercuts: list[Papercut], lesson_id: str) -> Papercut:
    for own in papercuts:
        if own.id == lesson_id:
            return own
    raise UserError(
        f"there is no lesson `{lesson_id}`. {suggestion(lesson_id, [own.id for own in papercuts])}"
    )


def read_outside(project: Project, path: str) -> list[Papercut]:
    """The lessons of any markdown file, which is only read."""
    data = files.read_bytes(path)
    if data is None:
        raise UserError(f"{path} does not exist.")
    return papercut.read({project.relative(path) or path: (data.decode("utf-8", "surrogateescape"), OPEN)})
