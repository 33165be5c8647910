"""`tacitlint gate`, the hidden commands that the installed git hooks call."""

import sys
from typing import NoReturn

import click

from tacitlint.cli import output
from tacitlint.cli.git_hook import project_or_pass
from tacitlint.cli.verdicts import report_and_exit
from tacitlint.gates import pre_commit, push
from tacitlint.lint import load_checks

_MAX_FILES_NAMED = 5


@click.group(hidden=True)
def gate() -> None:
    """What the installed hooks call."""


@gate.command("pre-commit", context_settings={"ignore_unknown_options": True})
@click.argument("names", nargs=-1)
def pre_commit_gate(names: tuple[str, ...]) -> None:
    """The hook of the pre-commit framework."""
    project = project_or_pass()
    run = pre_commit.judge(load_checks.load(project), project, names)
    if run.left_out:  # files that have findings but are not among `names`
        files = ", ".join(run.left_out[:_MAX_FILES_NAMED])
        output.remark(
            f"Not counted, since pre-commit's settings leave them out: findings in {files}. "
            "The other gates will count them, unless `exclude` in tacitlint's settings covers them too."
        )
    report_and_exit(run.verdict, run.scope)


@gate.command("pre-push")
def pre_push_gate() -> None:
    """Git's pre-push hook: the refs are on stdin."""
    _run_push_gate(push.from_git_hook(sys.stdin.read()))


@gate.command("pre-commit-push")
def pre_commit_push_gate() -> None:
    """The push hook of the pre-commit framework."""
    _run_push_gate(push.updates_from_pre_commit())


def _run_push_gate(updates: list[push.Update]) -> NoReturn:
    project = project_or_pass()
    verdict = push.judge_and_record(load_checks.load(project), project, updates)
    report_and_exit(verdict, scope="new in the push")
