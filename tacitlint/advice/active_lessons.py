"""The lessons that no check enforces, and that are therefore shown to the agent as advice."""

from typing import Any, NamedTuple

from tacitlint.core import cache, files, globs, home
from tacitlint.core.project import CLAUDE_PAPERCUTS, Project

_MAX_SUMMARY_LENGTH = 400


class ActiveLesson(NamedTuple):
    id: str
    hits: int  # how often the mistake was made
    summary: str  # one line, with the reason
    scope: globs.Scope  # empty for a lesson about any file


class Contents(NamedTuple):
    lessons: list[ActiveLesson]  # those with the most hits first
    problems: list[str]  # one for each lessons file that was refused, as for its encoding or a newer format


def read(project: Project) -> Contents:
    """Return the active lessons of the project and the user's global ones, and why any file was refused."""
    stores = [global_store()]
    if project.opted_in:
        stores.insert(0, (project.root, project.papercuts_folder))
    lessons = []
    problems = []
    for root, folder in stores:
        contents = _read_store(root, folder)
        lessons += contents.lessons
        problems += contents.problems
    return Contents(sorted(lessons, key=lambda lesson: -lesson.hits), problems)


def load(project: Project) -> list[ActiveLesson]:
    """Return the active lessons that can be read, those with the most hits first."""
    return read(project).lessons


def global_store() -> tuple[str, str]:
    """Return the root and the folder of the user's global lessons."""
    return home.path(), "papercuts"


def _read_store(root: str, folder: str) -> Contents:
    """Return the active lessons under `root`. They are parsed again only if a file has changed."""
    # Active lessons stand directly in the store's folder, or in `CLAUDE_PAPERCUTS`, where people keep them by hand.
    sources = files.read_folder(root, folder, ".md") | files.read_folder(root, CLAUDE_PAPERCUTS, ".md")
    if not sources:
        return Contents([], [])

    def parse_to_rows() -> tuple[list[tuple[Any, ...]], list[str]]:  # the cache holds only built-in types
        lessons, all_problems = _parse(root, folder)
        # The store also reads its `backlog/` and `candidates/`. Their problems, which start with the file's path,
        # are dropped: those files hold no active lessons, and a change to them does not renew the cache.
        problems = [problem for problem in all_problems if problem.startswith(tuple(sources))]
        return [tuple(lesson) for lesson in lessons], problems

    rows, problems = cache.load_or_build(f"advice {root}", sources=sources, build=parse_to_rows)
    return Contents([ActiveLesson(*row) for row in rows], problems)


def _parse(root: str, folder: str) -> Contents:
    """Read the lessons of a store, and return the active ones, each with a summary of one line."""
    from tacitlint.papercuts import fields, store  # noqa: PLC0415 (slow to import, and lessons seldom change)

    papercuts, problems = store.Store(root, folder).read()
    lessons = []
    for papercut in papercuts:
        if not papercut.state.is_active:
            continue
        summary = fields.summary(papercut.text)
        if why := fields.one_line(fields.text_of(papercut.text, fields.WHY)):
            summary += f" Why: {why}"
        scope = globs.compile_scope(papercut.paths)
        lessons.append(ActiveLesson(papercut.id, papercut.hits, summary[:_MAX_SUMMARY_LENGTH], scope))
    return Contents(lessons, problems)
