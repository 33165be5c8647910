"""The command gate: each command of a line meets the checks of the repository that it runs in."""

from __future__ import annotations

import os

from tacitlint.core.project import Project
from tacitlint.lint.check import CheckSet

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tacitlint.core.finding import Verdict


def projects(line: str, cwd: str, own: Project) -> list[Project]:
    """The opted-in ones that a line may run in, told without the cost of parsing it."""
    words = line.translate({ord(char): " " for char in "();&|\0"}).split()
    targets = [words[index + 1] for index, word in enumerate(words[:-1]) if word in ("cd", "pushd")]
    found = {project.root: project for project in (own, *(_project_at(cwd, name) or own for name in targets))}
    return [project for project in found.values() if project.opted_in]


def _project_at(cwd: str, directory: str) -> Project | None:
    """None outside any repository, where the session's own checks go on applying."""
    path = os.path.join(cwd, os.path.expanduser(directory))
    project = Project.find(path) if os.path.isdir(path) else None
    return project if project and project.git_dir else None


def judge(checks: CheckSet, project: Project, line: str, cwd: str) -> Verdict:
    from tacitlint.core import blocks
    from tacitlint.lint import engine
    from tacitlint.lint.source import Source

    verdict, source, session_project = engine.judge_command(checks, line), Source("", line), Project.find(cwd)
    if verdict.findings and not verdict.problems:
        from tacitlint.lint.syntax import shell

        directories = {source.position(own.start): own.directory for own in shell.commands(source.text)}

        def root(place: tuple[int, int]) -> str:
            directory = directories.get(place, "").replace(shell.UNKNOWN, "?")
            return (_project_at(cwd, directory) or session_project).root

        here = [own for own in verdict.findings if root((own.line, own.column)) == project.root]
        verdict = verdict._replace(findings=here)
    blocks.record(project, "command", verdict, line)
    return verdict
