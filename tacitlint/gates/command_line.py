"""The command gate: each command of a line meets the checks of the repository that it runs in."""

from __future__ import annotations

import os

from tacitlint.core.finding import Finding, Verdict
from tacitlint.core.project import Project
from tacitlint.lint.check import CheckSet


def projects(line: str, cwd: str, own: Project) -> list[Project]:
    """The opted-in ones that a line may run in."""
    words, directories = line.split(), []
    moves = line.count("cd ") + line.count("pushd ") + line.count(" -C ")
    if moves == 1 and words[0] == "cd" and words[2:3] == ["&&"]:  # so common that it must cost no parse
        directories = [words[1].strip("'\"")]
    elif moves:
        directories = list(_directories(line).values())
    found = {
        project.root: project for project in (own, *(_project_at(cwd, name) or own for name in directories))
    }
    return [project for project in found.values() if project.opted_in]


def _directories(line: str) -> dict[int, str]:
    """Where each command runs, by its offset. In a worker, as the line may crash the parser."""
    from tacitlint.lint import workers
    from tacitlint.lint.syntax import shell

    ((_, found),) = workers.run(lambda own: {c.start: c.works_in() for c in shell.commands(own)}, [line])
    return found if isinstance(found, dict) else {}


def _project_at(cwd: str, directory: str) -> Project | None:
    """None outside any repository, where the session's own checks go on applying."""
    path = os.path.join(cwd, os.path.expanduser(directory))
    project = Project.find(path) if os.path.isdir(path) else None
    return project if project and project.git_dir else None


def judge(checks: CheckSet, project: Project, line: str, cwd: str) -> Verdict:
    from tacitlint.core import block_log
    from tacitlint.lint.engine import Engine
    from tacitlint.lint.source import Source

    verdict, source, own = Engine().judge_command(checks, line), Source("", line), Project.find(cwd)
    directories = _directories(source.text) if verdict.findings else {}

    folders = {check.id: check.spec["within"] for check in checks.checks}

    def applies(finding: Finding) -> bool:
        offset = source.line_starts[finding.line - 1] + finding.column - 1
        start = max((start for start in directories if start <= offset), default=-1)
        directory = directories.get(start, "")
        if (_project_at(cwd, directory) or own).root != project.root:
            return False
        if folders[finding.check] is None:
            return True
        runs_in = project.relative(os.path.join(cwd, os.path.expanduser(directory)))
        return f"{runs_in}/".startswith(os.path.normpath(folders[finding.check]).strip("/") + "/")

    verdict = verdict._replace(findings=list(filter(applies, verdict.findings)))
    block_log.record(project, "command", verdict, line)
    return verdict
