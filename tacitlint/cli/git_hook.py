"""Finding the project for a command that a git hook calls."""

import sys

from tacitlint.cli import output
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.core.roots import SETTINGS_FILE


def find_project_or_exit() -> Project:
    """Return the project of the current folder. On a branch that does not use tacitlint, say so and exit 0.

    Git runs the same hooks on every branch, including `gh-pages` and those from before adoption.
    Raise UserError outside a git repository, or if the branch's settings are missing from the disk.
    """
    project = Project.find()
    if project.opted_in:
        return project
    # If HEAD has the settings, the branch does use tacitlint: the file was deleted, or a sparse checkout omits it.
    if project.git_dir is None or Git(project.root).has("HEAD", SETTINGS_FILE):
        return Project.require()  # always raises here, since the project has not opted in
    output.remark(f"tacitlint: no checks ran, since the checked-out branch has no {SETTINGS_FILE}.")
    sys.exit(0)
