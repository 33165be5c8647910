"""`tacitlint gate`, the hidden commands that the installed git hooks call."""

import sys
from typing import NoReturn

import click

from tacitlint.cli import output
from tacitlint.cli.git_hook import find_project_or_exit
from tacitlint.cli.verdicts import report_and_exit
from tacitlint.core.project import Project
from tacitlint.gates import messages, pre_commit, push
from tacitlint.install import pre_commit_framework
from tacitlint.lint import load_checks, overrides
from tacitlint.lint.check import MESSAGE

_MAX_FILES_NAMED = 5


@click.group(hidden=True)
def gate() -> None:
    """What the installed hooks call."""


# `names` are the files that the framework passes. One that starts with `-` must not be read as an option.
@gate.command("pre-commit", context_settings={"ignore_unknown_options": True})
@click.argument("names", nargs=-1)
def pre_commit_gate(names: tuple[str, ...]) -> None:
    """The hook of the pre-commit framework."""
    project = find_project_or_exit()
    # Unless its configuration limits the `stages`, the framework calls this at every git hook that it has.
    if pre_commit_framework.is_at_unrelated_stage(project, names):
        return
    if pre_commit_framework.is_at_push():
        _judge_framework_push_and_exit(project)
    output.print_notices(overrides.unknown_id_notices(project))
    run = pre_commit.judge(load_checks.load(project), project, names)
    if run.left_out:  # files that have findings but are not among `names`
        files = ", ".join(run.left_out[:_MAX_FILES_NAMED])
        output.remark(
            f"Not counted, since pre-commit's settings leave them out: findings in {files}. "
            "The other gates will count them, unless `exclude` in tacitlint's settings covers them too."
        )
    report_and_exit(run.verdict, run.scope)


@gate.command("commit-msg")
@click.argument("file", type=click.Path())
def commit_msg_gate(file: str) -> None:
    """Git's commit-msg hook: FILE holds the message."""
    project = Project.find()
    if not project.opted_in:  # the pre-commit hook has already told the user that no checks run
        return
    checks = load_checks.load(project).judging(MESSAGE)
    # A check that failed to load might be a check on messages, so its problem must be reported too.
    if not checks.checks and not checks.problems:
        return
    verdict = messages.judge_file_and_record(checks, project, file)
    was_judged = verdict.message_count > 0
    if was_judged or verdict.problems:
        report_and_exit(verdict, scope="in the message")
    output.remark(
        "tacitlint: the message was not judged: it is old, generated or empty, or no check applies here."
    )


@gate.command("pre-push")
def pre_push_gate() -> None:
    """Git's pre-push hook: the refs are on stdin."""
    _judge_push_and_exit(find_project_or_exit(), push.from_git_hook(sys.stdin.read()))


@gate.command("pre-commit-push")
def pre_commit_push_gate() -> None:
    """The push hook of the pre-commit framework."""
    _judge_framework_push_and_exit(find_project_or_exit())


def _judge_framework_push_and_exit(project: Project) -> NoReturn:
    """Judge the push that the pre-commit framework describes.

    If git's pre-push hook also runs tacitlint directly, exit 0, so that the push is not judged twice.
    """
    # `is_at_push` is false in `pre-commit run --hook-stage pre-push`, where no git hook has run.
    if pre_commit_framework.is_at_push() and pre_commit_framework.runs_our_push_block(project):
        sys.exit(0)
    _judge_push_and_exit(project, push.updates_from_pre_commit())


def _judge_push_and_exit(project: Project, updates: list[push.Update]) -> NoReturn:
    output.print_notices(overrides.unknown_id_notices(project))
    verdict = push.judge_and_record(load_checks.load(project), project, updates)
    report_and_exit(verdict, scope="new in the push")
