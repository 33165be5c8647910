"""What the installed git hooks call."""

import sys

import click

from tacitlint.cli import output
from tacitlint.cli.verdicts import conclude, recorded
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.gates import pre_commit, push
from tacitlint.lint import load_checks


@click.group(hidden=True)
def gate() -> None:
    """What the installed hooks call."""


@gate.command("pre-commit", context_settings={"ignore_unknown_options": True})
@click.argument("names", nargs=-1)
def pre_commit_gate(names: tuple[str, ...]) -> None:
    """The hook of the pre-commit framework."""
    project = Project.require()
    verdict, scope, left_out = pre_commit.judge(load_checks.load(project), project, names)
    if left_out:
        output.remark(
            f"Not counted, since pre-commit's settings leave them out: findings in {', '.join(left_out[:5])}. "
            "The other gates will count them, unless `exclude` in tacitlint's settings covers them too."
        )
    conclude(recorded(project, "commit", verdict) if scope else verdict, scope)


@gate.command("pre-push")
def pre_push_gate() -> None:
    """Git's pre-push hook: the refs are on stdin."""
    _conclude_push(push.from_git_hook(sys.stdin.read()))


@gate.command("pre-commit-push")
def pre_commit_push_gate() -> None:
    """The push hook of the pre-commit framework."""
    _conclude_push(push.from_pre_commit())


def _conclude_push(updates: list[push.Update]) -> None:
    project = Project.require()
    verdict = push.judge(load_checks.load(project), Git(project.root), updates)
    conclude(recorded(project, "push", verdict), "new in the push")
