"""A file as someone proposes it, judged only to advise."""

import os

from tacitlint.core.change import Change, FileChange
from tacitlint.core.errors import UserError
from tacitlint.core.files import read_source, source_text
from tacitlint.core.finding import Verdict
from tacitlint.core.project import Project
from tacitlint.lint import load_checks
from tacitlint.lint.engine import Engine


def judge(project: Project, path: str, content: str) -> Verdict:
    name = project.relative(os.path.join(project.root, path))
    if name is None:
        raise UserError(f"{path} is outside {project.root}.")
    if not project.opted_in:
        raise UserError(f"{project.root} has no checks. Run `tacitlint init`.")
    after = source_text(content.encode("utf-8", "replace"))
    return Engine().judge(
        load_checks.load(project), [Change([FileChange(name, name, read_source(project.path(name)), after)])]
    )
