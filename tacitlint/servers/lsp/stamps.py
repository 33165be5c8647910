"""Tell when the checks, the settings or HEAD have changed, without running git or reading a check.

Editors differ in whether they watch files, and few watch `.git`. So the server polls.
A stamp is a value that is only compared with an earlier one: if the two differ, something may have changed.
"""

import os
from pathlib import Path

from tacitlint.core import files
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.core.roots import find_root
from tacitlint.lint import check_paths


class Stamps:
    """The state of the disk at one moment. Each project is looked at once, however many of its files are open."""

    def __init__(self) -> None:
        self._by_root: dict[str, object] = {}

    def of_file(self, path: str) -> object:
        """Return a value that changes with anything that a file's review depends on, apart from its text."""
        root = find_root(path)
        if root not in self._by_root:
            self._by_root[root] = _of_project(root)
        # Any `.gitignore` between the file and the root can make git ignore the file, which is then not checked.
        folders = [folder for folder in Path(os.path.realpath(path)).parents if folder.is_relative_to(root)]
        gitignore_stamps = [_stamp(f"{folder}/.gitignore") for folder in folders]
        return root, self._by_root[root], gitignore_stamps


def _of_project(root: str) -> object:
    """Return a stamp of a project's settings, check files, HEAD, index and `info/exclude`.

    The stamp is None if the project does not use tacitlint, and the error's text if the project cannot be read.
    """
    try:
        project = Project(root)
        if not project.opted_in:
            return None
        paths = [f"{root}/{name}" for name in check_paths.listing(project)]
        if project.git_dir:
            paths += [*project.head_files, project.index_file, f"{project.git_dir}/info/exclude"]
    except (UserError, OSError) as error:
        return str(error)
    return project.settings, {path: _stamp(path) for path in paths}


def _stamp(path: str) -> object:
    try:
        status = os.stat(path)
    except OSError:
        return None
    # A file that has only just changed may change again unseen, so it gets a value that equals no other.
    return files.reliable_stamp(status) or object()
