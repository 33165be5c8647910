"""Checking whole files of the working tree, which reports old findings as well as new ones."""

import os
from collections.abc import Sequence

from tacitlint.core import files, progress
from tacitlint.core.diff import working_files
from tacitlint.core.errors import UserError
from tacitlint.core.finding import Verdict
from tacitlint.core.project import Project
from tacitlint.gates import skips
from tacitlint.lint.check import CheckSet
from tacitlint.lint.engine import Engine


def select(project: Project, paths: Sequence[str]) -> list[str]:
    """Return the files under `paths`, relative to the root. With no `paths`, return all the project's files.

    A file that `paths` names directly is included even if git ignores it.
    """
    if not paths:
        return working_files(project)
    selected = []
    folder_prefixes = []
    for path in paths:
        if not os.path.lexists(path):
            raise UserError(f"{path} does not exist.")
        name = relative_name(project, path)
        if os.path.isdir(path):
            folder_prefixes.append("" if name == "." else f"{name}/")
        else:
            selected.append(name)
    if folder_prefixes:
        selected += [name for name in working_files(project) if name.startswith(tuple(folder_prefixes))]
    return list(dict.fromkeys(selected))


def judge(checks: CheckSet, project: Project, names: Sequence[str], uses_cache: bool = True) -> Verdict:
    """Return every finding in the named files. Those of the checks that TACITLINT_SKIP names count as waived.

    If `uses_cache`, unchanged files are not read again.
    """
    cache_name = "results" if uses_cache else ""  # with no name, the engine uses no cache
    engine = Engine(progress=progress.track)
    return engine.scan(
        checks, project.root, names, skipped=skips.ids_from_environment(), cache_name=cache_name
    )


def judge_unsaved(checks: CheckSet, name: str, data: bytes) -> Verdict:
    """Return what `judge` would if the named file held `data`."""
    return Engine().scan_text(checks, name, files.source_or_stand_in(data), skips.ids_from_environment())


def relative_name(project: Project, path: str) -> str:
    """Return a path from the project's root, or raise UserError if it is outside."""
    name = project.relative(path)
    if name is None:
        raise UserError(f"{path} is outside {project.root}. Run tacitlint in the repository that holds it.")
    return name
