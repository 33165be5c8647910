"""The lessons that may be given as advice: all that were accepted and have not become a check or a reminder.

A store is a folder of lessons files, with a log of what happened to the lessons. The project has one store, and
the user has a global one. A promoted lesson has become a check or a reminder.
"""

import os
from typing import Any, NamedTuple

from tacitlint.core import cache, files, globs, home
from tacitlint.core.errors import UserError
from tacitlint.core.project import CLAUDE_PAPERCUTS, Project
from tacitlint.lint import check_paths


class Lesson(NamedTuple):
    id: str
    key: str  # a checksum of its advice and its paths
    hits: int  # how often the mistake was made
    is_active: bool  # it is neither in the backlog nor promoted
    is_promoted: bool
    advice: str  # on one line
    tags: str
    paths: list[str]  # empty for a lesson about any file
    scope: globs.Scope  # `paths`, compiled


class Contents(NamedTuple):
    lessons: list[Lesson]  # those with the most hits first
    problems: list[str]  # one for each lessons file that was refused, e.g. for its encoding or a newer format


def read(project: Project) -> Contents:
    """Return the project's and the user's global lessons that are not promoted, and why any file was refused."""
    lessons, problems = _read_store(*global_store())
    if project.opted_in:
        project_lessons, project_problems = _read_store(project.root, project.papercuts_folder)
        if project_lessons:
            # A lesson whose id a check has is promoted too: `promote --from` does not mark the lesson.
            check_ids = check_paths.files_by_id(project)
            lessons = [lesson for lesson in project_lessons if lesson.id not in check_ids] + lessons
        problems = project_problems + problems
    not_promoted = [lesson for lesson in lessons if not lesson.is_promoted]
    return Contents(sorted(not_promoted, key=lambda lesson: -lesson.hits), problems)


def hits_by_id(project: Project) -> dict[str, int]:
    """Return the hits of each of the project's own lessons, also of those that have become checks."""
    return {lesson.id: lesson.hits for lesson in _read_store(project.root, project.papercuts_folder).lessons}


def hits_by_rule(project: Project) -> dict[str, int]:
    """Return how often each rule of the rules files, such as AGENTS.md, was broken, by the rule's digest.

    The counts come from the project's log, which is read again only if it has changed.
    """
    log_files = files.listing(project.root, f"{project.papercuts_folder}/log", ".jsonl")
    if not log_files:
        return {}

    def count_hits() -> dict[str, int]:
        from tacitlint.papercuts.log import Log  # noqa: PLC0415 (slow to import, and the log seldom changes)

        try:
            return Log(project.root, project.papercuts_folder).hits_by_rule()
        except UserError:  # the log has a newer format, which `read` reports; reminders work without hits
            return {}

    sources = {name: _version(entry) for name, entry in log_files.items()}
    return cache.load_or_build(f"rule hits {project.root}", sources=sources, build=count_hits)


def global_store() -> tuple[str, str]:
    """Return the root and the folder of the user's global lessons."""
    return home.path(), "papercuts"


def folders(store_folder: str) -> list[str]:
    """Return the folders that hold a store's accepted lessons.

    `CLAUDE_PAPERCUTS` is where a project may have kept lessons by hand before it used tacitlint.
    """
    return [store_folder, CLAUDE_PAPERCUTS, f"{store_folder}/backlog"]


def _read_store(root: str, folder: str) -> Contents:
    """Return the lessons of the store in `folder`, promoted ones included, and the problems of their files.

    The lessons are parsed again only if one of the files, or the list of the log's files, has changed.
    """
    version_by_file = {
        name: _version(entry)
        for subfolder in folders(folder)
        for name, entry in files.listing(root, subfolder, ".md").items()
    }
    if not version_by_file:
        return Contents([], [])

    def parse_to_rows() -> tuple[list[tuple[Any, ...]], list[str]]:  # the cache holds only built-in types
        from tacitlint.advice import parse_lessons  # noqa: PLC0415 (slow to import, and lessons seldom change)

        lessons, all_problems = parse_lessons.parse(root, folder)
        # A problem starts with its file's path. Leave out the problems of the files in `candidates/`: they may
        # quote untrusted text, and the cache is not renewed when those files change.
        problems = [problem for problem in all_problems if problem.startswith(tuple(version_by_file))]
        return [tuple(lesson) for lesson in lessons], problems

    sources = (version_by_file, _log_stamp(root, folder))
    rows, problems = cache.load_or_build(f"advice {root}", sources=sources, build=parse_to_rows)
    return Contents([Lesson(*row) for row in rows], problems)


def _log_stamp(root: str, folder: str) -> files.Stamp | None:
    """Return the stamp of the log's folder, which changes when a file is added, or None if there is no folder.

    A git merge may retire a lesson just by adding a log file, without changing any lessons file.
    """
    try:
        return files.stamp(os.stat(os.path.join(root, folder, "log")))
    except OSError:
        return None


def _version(entry: os.DirEntry[str]) -> files.Stamp | bytes | None:
    """Return a file's stamp, or its content if it changed too recently for the stamp to be reliable."""
    return files.reliable_stamp(entry.stat()) or files.read_bytes(entry.path)
