"""The lessons in files that the user names to `promote --from` or `import`. Those files are only read."""

import glob
import os
from collections.abc import Sequence
from typing import NamedTuple

from tacitlint.core import files
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.papercuts.papercut import LessonFile, Papercut, read_files
from tacitlint.rules import discover

_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdc")  # the last is Cursor's


class OutsideLessons(NamedTuple):
    papercuts: list[Papercut]
    folders: dict[str, str]  # by file: the folder that its lessons apply to
    notices: list[str]


def read(project: Project, paths: Sequence[str]) -> OutsideLessons:
    """Return the lessons in the given files and folders. `@` imports are followed only within the repository.

    Raise a UserError if a path does not exist, or if a file in the repository cannot be read.
    """
    in_repository, elsewhere = [], []
    for name in markdown_files(paths):
        if path := project.relative(os.path.realpath(name)):
            in_repository.append(path)
        else:
            elsewhere.append(name)
    discovery = discover.follow(project, in_repository)  # reads these files, and all that they import
    if errors := list(discovery.unreadable.values()):
        raise UserError(errors[0])

    texts = {file.path: file.text for file in discovery.files}
    for name in elsewhere:
        # `name` may be a link in the repository to a file outside. The file is then named by the link's path.
        link_path = project.relative(name)
        texts[link_path or name] = files.read_text(name)
    papercuts = read_files(LessonFile(name, text) for name, text in texts.items())
    folders = {file.path: file.folder for file in discovery.files}
    return OutsideLessons(papercuts, folders, notices=discovery.skipped)


def markdown_files(paths: Sequence[str]) -> list[str]:
    """Return the paths, with each folder replaced by the markdown files under it.

    Raise a UserError if a path does not exist.
    """
    names = []
    for path in paths:
        if not os.path.exists(path):
            raise UserError(f"{path} does not exist.")
        if os.path.isdir(path):
            names += _markdown_files_under(path)
        else:
            names.append(path)
    return names


def _markdown_files_under(folder: str) -> list[str]:
    """Return the markdown files at any depth, sorted. Skip hidden files and folders, and files that are links."""
    names = glob.glob(f"{glob.escape(folder)}/**", recursive=True)
    markdown_names = sorted(name for name in names if name.lower().endswith(_MARKDOWN_SUFFIXES))
    return [name for name in markdown_names if os.path.isfile(name) and not os.path.islink(name)]
