"""Where husky keeps a team's hooks.

husky 5 to 8 point `core.hooksPath` at `.husky`. husky 9 points it at `.husky/_`, which it generates in each
clone, and whose hooks hand the scripts in `.husky` to `sh`.
"""

import os

from tacitlint.core import files
from tacitlint.core.git import Git
from tacitlint.core.project import Project

_DEFAULT_FOLDER = ".husky"


def scripts_folder(hooks_folder: str) -> str | None:
    """Return the folder of the team's scripts if husky 9 generates `hooks_folder`, and otherwise None."""
    parent, name = os.path.split(hooks_folder)
    if name != "_":
        return None
    # The team may have renamed `.husky`, so look for the script `_/h` that husky generates. A new worktree
    # does not have that script yet, so accept the default name too.
    has_runner = os.path.exists(os.path.join(hooks_folder, "h"))
    return parent if has_runner or os.path.basename(parent) == _DEFAULT_FOLDER else None


def inactive_folder(project: Project) -> str | None:
    """Return husky's folder if `npm install` has yet to activate it in this clone.

    Return None if the project does not use husky, or if `core.hooksPath` is set, whether by husky or not.
    """
    package = files.read_source(os.path.join(project.root, "package.json")) or ""
    uses_husky = '"husky"' in package and os.path.isdir(os.path.join(project.root, _DEFAULT_FOLDER))
    if uses_husky and not Git(project.root).config("core.hooksPath"):
        return project.path(_DEFAULT_FOLDER)
    return None
