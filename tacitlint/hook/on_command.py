"""Before a shell command."""

from __future__ import annotations

from tacitlint.agents.answer import Answer
from tacitlint.agents.events import Event
from tacitlint.core.project import Project
from tacitlint.gates import command_line, tamper
from tacitlint.lint import load_checks
from tacitlint.lint.check import COMMAND


def before_command(event: Event, answer: Answer) -> None:
    line, project = event.command, Project.find(event.cwd)
    unquoted = line.replace("\\\n", "").translate({ord(char): None for char in "'\"\\"})
    for own in command_line.projects(line, event.cwd, project):
        _apply_checks(own, event, unquoted, answer)
        if question := tamper.about_command(own, line, event.cwd):
            answer.questions.append(f"tacitlint: {question}")
    if "git" in unquoted and ("commit" in unquoted or "push" in unquoted) and not answer.refusals:
        _judge_shipments(line, event.cwd, answer)


def _apply_checks(project: Project, event: Event, unquoted: str, answer: Answer) -> None:
    checks = load_checks.load(project).judging(COMMAND)
    live = checks.with_checks(check for check in checks.checks if check.may_match(unquoted))
    answer.report(checks.problems)
    if live.checks:
        from tacitlint.hook import messages

        verdict = command_line.judge(live, project, event.command, event.cwd)
        messages.tell(answer, verdict, live, "Nothing was run.")
        answer.questions += [
            f"tacitlint: This command waives the check `{own.check}`." for own in verdict.waived
        ]


def _judge_shipments(line: str, cwd: str, answer: Answer) -> None:
    from tacitlint.gates import git_command
    from tacitlint.hook import messages

    for verb, checks, verdict in git_command.judge(line, cwd):
        if verdict is None:
            answer.refusals.append(
                f"tacitlint refused this: it skips the git hooks, and what the {verb} will hold cannot be told "
                f"beforehand. Let the hooks run, or give the `git {verb}` as a command of its own."
            )
        else:
            messages.tell(answer, verdict, checks, f"Nothing was run. Mend this, then {verb} again.")
        if answer.refusals:
            return
