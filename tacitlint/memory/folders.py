"""Where notes are, and when each was last used. Cheap enough for a hook that may find none."""

import os

from tacitlint.core import home, host
from tacitlint.core.project import Project

PROJECT, GLOBAL, AUTO = "project", "global", "auto"
CONTENTS = "MEMORY.md"


def of(project: Project) -> dict[str, str]:
    return {
        PROJECT: project.personal("memory"),
        GLOBAL: home.path("memory"),
        AUTO: host.auto_memory(project.main_root),
    }


def listing(folder: str) -> list[os.DirEntry[str]]:
    entries = os.scandir(folder) if os.path.isdir(folder) else ()
    return [own for own in entries if own.name.endswith(".md") and own.name != CONTENTS and own.is_file()]


def _use_mark(path: str) -> str:
    """An empty file beside the notes, whose time is that of the last use: a note is never rewritten for it."""
    return os.path.join(os.path.dirname(path), ".used", os.path.basename(path))


def last_use(path: str) -> float:
    return max((os.path.getmtime(own) for own in (path, _use_mark(path)) if os.path.exists(own)), default=0)


def mark_used(path: str, scope: str) -> None:
    if scope != AUTO:
        try:
            os.makedirs(os.path.dirname(_use_mark(path)), exist_ok=True)
            with open(_use_mark(path), "wb"):
                os.utime(_use_mark(path))
        except OSError:
            pass  # a read-only disk must not cost the answer
