"""The lessons that no check enforces, and that are therefore shown to the agent as advice."""

from typing import Any, NamedTuple

from tacitlint.core import cache, files, globs, home
from tacitlint.core.project import CLAUDE_PAPERCUTS, Project

_MAX_SUMMARY_LENGTH = 400


class ActiveLesson(NamedTuple):
    id: str
    hits: int
    summary: str  # one line, with the reason
    scope: globs.Scope  # empty for a lesson about any file


def load(project: Project) -> list[ActiveLesson]:
    """Return the active lessons of the project and the user's global ones, those with the most hits first."""
    lessons = []
    if project.opted_in:
        lessons += _load_store(project.root, project.papercuts_folder)
    lessons += _load_store(*global_store())
    return sorted(lessons, key=lambda lesson: -lesson.hits)


def global_store() -> tuple[str, str]:
    """Return the root and the folder of the user's global lessons."""
    return home.path(), "papercuts"


def _load_store(root: str, folder: str) -> list[ActiveLesson]:
    """Return the active lessons under `root`. They are parsed again only if a file has changed."""
    # A store reads its own folder and `CLAUDE_PAPERCUTS`, where lessons may have been kept by hand.
    contents = files.read_folder(root, folder, ".md") | files.read_folder(root, CLAUDE_PAPERCUTS, ".md")
    if not contents:
        return []

    def parse_to_rows() -> list[tuple[Any, ...]]:  # the cache holds only built-in types
        return [tuple(lesson) for lesson in _parse(root, folder)]

    rows = cache.load_or_build(f"advice {root}", sources=contents, build=parse_to_rows)
    return [ActiveLesson(*row) for row in rows]


def _parse(root: str, folder: str) -> list[ActiveLesson]:
    """Read the lessons of a store, and return the active ones, each with a summary of one line."""
    from tacitlint.papercuts import fields, store  # noqa: PLC0415 (slow to import, and lessons seldom change)

    lessons = []
    for papercut in store.Store(root, folder).load():
        if not papercut.state.is_active:
            continue
        summary = fields.summary(papercut.text)
        if why := fields.one_line(fields.text_of(papercut.text, fields.WHY)):
            summary += f" Why: {why}"
        scope = globs.compile_scope(papercut.paths)
        lessons.append(ActiveLesson(papercut.id, papercut.hits, summary[:_MAX_SUMMARY_LENGTH], scope))
    return lessons
