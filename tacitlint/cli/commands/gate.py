"""`tacitlint gate`, the hidden commands that the installed git hooks call."""

import sys
from typing import NoReturn

import click

from tacitlint.cli import output
from tacitlint.cli.git_hook import project_or_pass
from tacitlint.cli.verdicts import report_and_exit
from tacitlint.core.project import Project
from tacitlint.gates import pre_commit, push
from tacitlint.install import pre_commit_framework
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
    # An entry with no `stages` runs at every git hook that the framework is installed for.
    if pre_commit_framework.is_at_unrelated_stage(project, names):
        return
    if pre_commit_framework.is_at_push():
        _run_framework_push_gate(project)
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
    _run_push_gate(project_or_pass(), push.from_git_hook(sys.stdin.read()))


@gate.command("pre-commit-push")
def pre_commit_push_gate() -> None:
    """The push hook of the pre-commit framework."""
    _run_framework_push_gate(project_or_pass())


def _run_framework_push_gate(project: Project) -> NoReturn:
    if pre_commit_framework.is_at_push() and pre_commit_framework.runs_our_push_block(project):
        sys.exit(0)  # that block has judged every ref of this push
    _run_push_gate(project, push.updates_from_pre_commit())


def _run_push_gate(project: Project, updates: list[push.Update]) -> NoReturn:
    verdict = push.judge_and_record(load_checks.load(project), project, updates)
    report_and_exit(verdict, scope="new in the push")
