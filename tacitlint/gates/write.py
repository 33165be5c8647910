"""The write gate: one edit, before it happens."""

from __future__ import annotations

from tacitlint.core.files import read_source
from tacitlint.core.finding import Verdict
from tacitlint.core.project import Project
from tacitlint.core.session import Session
from tacitlint.lint.check import WHOLE_CHANGE, Check, CheckSet

_REMEMBERED_FILES = 20


def judge(
    checks: CheckSet, project: Project, session: Session, path: str, before: str | None, after: str
) -> Verdict | None:
    """None if no check can object."""
    is_notebook = path.endswith(".ipynb")  # its code is escaped, so a literal may not show

    def possible_in(text: str) -> list[Check]:
        own = (
            check
            for check in checks.checks
            if check.judges != WHOLE_CHANGE and (is_notebook or check.may_match(text))
        )
        return checks.with_checks(own).covering(path)

    if before and possible_in(before):
        _remember(project, session, path, before)
    live = checks.with_checks(possible_in(after))
    if not live.checks:
        return None
    from tacitlint.core.git import Git

    is_ignored = Git(project.root).ask_if_ignored(path) if project.git_dir else lambda: False

    from tacitlint.core import block_log
    from tacitlint.core.change import Change, FileChange
    from tacitlint.lint.engine import Engine

    edit = FileChange(path, path, before, after)
    verdict = Engine().judge(live, [Change([edit])])
    earlier = session.load(f"earlier {project.root}") or {}
    if verdict.findings and earlier and earlier != {path: before}:
        # Moving code takes two edits. What an earlier one took out may come back in this one.
        others = [
            FileChange(n, n, text, read_source(f"{project.root}/{n}"))
            for n, text in earlier.items()
            if n != path
        ]
        since_then = Change([edit._replace(before=earlier.get(path, before)), *others])
        verdict = Engine().judge(live, [Change([edit]), since_then])
    if is_ignored():
        return None
    block_log.record(project, "write", verdict, after)
    return verdict


def _remember(project: Project, session: Session, path: str, text: str) -> None:
    earlier = session.load(f"earlier {project.root}") or {}
    if path not in earlier:
        session.store(f"earlier {project.root}", dict([*earlier.items(), (path, text)][-_REMEMBERED_FILES:]))
