"""Remember the text that a command such as `demote`, `retire` or `update` last wrote to a check or the settings.

The user is asked before an agent runs one of these commands, so the Stop gate need not report their edits.
"""

import os

from tacitlint.core import cache, files
from tacitlint.core.project import Project


def record(project: Project, name: str) -> None:
    """Record that a tacitlint command gave the file `name` its present text, or deleted the file."""
    cache.store(_key(project, name), [files.read_source(os.path.join(project.root, name))])


def is_recorded(project: Project, name: str, text: str | None) -> bool:
    """True if `text` is what `record` last saw in the file `name`. A `text` of None means a deleted file."""
    return bool(cache.load(_key(project, name)) == [text])  # in a list, since None also means no record


def _key(project: Project, name: str) -> str:
    return f"command edit {project.root} {name}"
