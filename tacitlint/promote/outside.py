"""The lessons of the files that `promote --from` names, which are only read."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from tacitlint.core import files
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.papercuts import papercut
from tacitlint.papercuts.papercut import OPEN, Papercut
from tacitlint.promote.importers.run import markdown_files
from tacitlint.rules import discover


class Outside(NamedTuple):
    papercuts: list[Papercut]
    folders: dict[str, str]  # that each file speaks for
    notices: list[str]


def read(project: Project, paths: Sequence[str]) -> Outside:
    """Return the lessons of files and folders, and of what those in the repository import."""
    names = [name for path in paths for name in markdown_files(path)]
    inside = {name: project.relative(os.path.realpath(name)) for name in names}
    discovery = discover.follow(project, [path for path in inside.values() if path])
    for error in discovery.unreadable.values():
        raise UserError(error)
    texts = {file.path: file.text for file in discovery.files}
    texts |= {
        project.relative(name) or name: files.read_text(name) for name, path in inside.items() if not path
    }
    papercuts = papercut.read({name: (text, OPEN) for name, text in texts.items()})
    return Outside(papercuts, {file.path: file.folder for file in discovery.files}, discovery.skipped)
