"""Check and fix text that is not saved, for the servers. Nothing is written or logged."""

import os

from tacitlint.core.change import Change, FileChange
from tacitlint.core.errors import UserError
from tacitlint.core.files import read_source, source_text
from tacitlint.core.finding import Verdict
from tacitlint.core.project import Project
from tacitlint.gates import branches
from tacitlint.lint import load_checks
from tacitlint.lint.check import CheckSet
from tacitlint.lint.engine import Engine
from tacitlint.lint.fix import rewrite


def check_text(project: Project, path: str, text: str) -> Verdict:
    """Return the findings that would be new if the file at `path` held `text`."""
    name = _path_from_root(project, path)
    before = read_source(project.path(name))
    after = source_text(text.encode("utf-8", "replace"))  # the text as it would be read back once saved
    file = FileChange(path=name, former_path=name, before=before, after=after)
    return check_change(project, Change([file]))


def check_change(project: Project, change: Change) -> Verdict:
    """Return the findings that a change of any number of files would add."""
    return Engine().judge(_load_checks(project), [change])


def check_command(project: Project, line: str) -> Verdict:
    """Return the findings in a shell line."""
    return Engine().judge_command(_load_checks(project), line)


def fix_text(project: Project, path: str, text: str) -> str:
    """Return `text` after applying every safe fix of the checks that cover `path`."""
    name = _path_from_root(project, path)
    return rewrite.fix_text(_load_checks(project).covering(name), name, text).text


def _load_checks(project: Project) -> CheckSet:
    """Return the checks of the project's branch. Raise a UserError if the project does not use tacitlint."""
    if not project.opted_in:
        raise UserError(f"{project.root} has no checks. Run `tacitlint init`.")
    return branches.for_worktree(load_checks.load(project), project.root)


def _path_from_root(project: Project, path: str) -> str:
    """Return `path`, which may be absolute, relative to the root. Raise a UserError if it is outside."""
    name = project.relative(os.path.join(project.root, path))
    if name is None:
        raise UserError(f"{path} is outside {project.root}.")
    return name
