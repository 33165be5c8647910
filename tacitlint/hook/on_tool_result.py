"""After a command has run: its waivers, the checklist after a commit, and how to learn from review comments."""

import re

from tacitlint.advice.adviser import Adviser
from tacitlint.agents.events import AfterTool
from tacitlint.core.project import Project
from tacitlint.gates import command as command_gate
from tacitlint.gates import command_text
from tacitlint.gates.command_line import CommandLine
from tacitlint.hook.call import HookCall
from tacitlint.lint import load_checks
from tacitlint.lint.shell import arguments, shell

# Such as `gh pr view 12 --comments`.
_VIEWS_COMMENTS = r"(?:gh pr|glab mr) view .*(?:--comments|(?<= )-c\b|--json \S*(?:comments|reviews))"
# Such as `gh api repos/o/r/pulls/12/comments`, but not a request that writes. `-f` and `-F` imply a POST.
_GETS_COMMENTS = (
    r"(?:gh|glab) api (?!.*(?:POST|PATCH|DELETE| -[fF] )).*/(?:comments|reviews|discussions|notes)\b"
)
_READS_REVIEW = re.compile(f"{_VIEWS_COMMENTS}|{_GETS_COMMENTS}")


def after_tool(event: AfterTool, call: HookCall) -> None:
    """Log a shell line's waivers. If it succeeded, and made a commit or printed review comments, add advice."""
    line = event.call.command or ""  # a tool other than the shell has none
    if command_text.may_waive(line):
        _record_waivers(CommandLine(line, call.cwd, event.is_powershell))
    if event.call.error is not None or not command_text.may_commit_or_read_review(line):
        return
    adviser = Adviser(Project.find(call.cwd), call.session)
    for command in CommandLine(line, call.cwd, event.is_powershell).commands:
        text = " ".join([command.program, *command.arguments])
        if _is_git_commit(command):
            call.answer.context += adviser.after_commit()
        elif _READS_REVIEW.match(text):
            call.answer.context += adviser.after_reading_review(text)


def _record_waivers(line: CommandLine) -> None:
    """Log the waivers of a line that has run, and that the user has therefore approved."""
    for project in line.opted_in_projects():
        command_gate.record_approved_waivers(load_checks.load(project), project, line)


def _is_git_commit(command: shell.Command) -> bool:
    if command.program != "git":
        return False
    operands = arguments.parse("git", command.arguments).operand_texts()  # without flags, such as `-C dir`
    return operands[:1] == ["commit"]
