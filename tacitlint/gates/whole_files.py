"""Files in the working tree, read whole."""

import os
from collections.abc import Sequence

from tacitlint.core import progress
from tacitlint.core.diff import working_files
from tacitlint.core.errors import UserError
from tacitlint.core.finding import Verdict
from tacitlint.core.project import Project
from tacitlint.gates import commits
from tacitlint.lint.check import CheckSet
from tacitlint.lint.engine import Engine


def select(project: Project, paths: Sequence[str]) -> list[str]:
    """The files under `paths`, or all of them. A file that is named is checked even if git ignores it."""
    named, folders = [], []
    for path in paths:
        name = project.relative(path)
        if not os.path.lexists(path):
            raise UserError(f"{path} does not exist.")
        if name is None:
            raise UserError(
                f"{path} is outside {project.root}. Run tacitlint in the repository that holds it."
            )
        if os.path.isdir(path):
            folders.append("" if name == "." else f"{name}/")
        else:
            named.append(name)
    if paths and not folders:
        return list(dict.fromkeys(named))
    prefixes = tuple(folders or [""])
    return list(
        dict.fromkeys([*named, *(name for name in working_files(project) if name.startswith(prefixes))])
    )


def judge(checks: CheckSet, project: Project, names: Sequence[str], is_cached: bool = True) -> Verdict:
    return Engine(progress=progress.track).scan(
        checks, project.root, names, commits.skipped_by_variable(), "results" if is_cached else ""
    )
