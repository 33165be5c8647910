"""Before the agent runs a shell command: the command gate, the tamper guard, the git gates, and reminders."""

from collections import defaultdict

from tacitlint.advice.reminders import Reminders
from tacitlint.agents.all_agents import AGENTS
from tacitlint.agents.answer import Answer
from tacitlint.agents.events import BeforeCommand
from tacitlint.core.finding import Finding
from tacitlint.core.project import Project
from tacitlint.gates import command, command_text
from tacitlint.gates.command_line import CommandLine
from tacitlint.hook import approvals, messages
from tacitlint.hook.call import HookCall
from tacitlint.lint import load_checks
from tacitlint.lint.check import CheckSet


def before_command(event: BeforeCommand, call: HookCall) -> None:
    """Judge a shell line, and add the result to the answer.

    The answer gets any reasons to refuse the line, questions for the user, and notices of what could not be checked.
    If the line is not refused, the answer also gets the reminders that the line triggers.
    """
    line = CommandLine(event.line, call.cwd, event.is_powershell)
    projects = line.opted_in_projects()
    all_checks = {}
    was_guarded = False
    for project in projects:
        all_checks[project] = load_checks.load_all(project)
        _check_command(project, load_checks.for_gates(all_checks[project]), line, call.answer)
        if command_text.may_tamper(line.text, line.cwd, project.checks_folder):
            _guard(project, line, call)
            was_guarded = True
    triggered_by_commits: dict[str, list[Finding]] = {}
    may_commit_or_push = command_text.may_commit_or_push(line.searchable_text)
    if may_commit_or_push and not call.answer.refusals:
        triggered_by_commits = _check_commits_and_pushes(line, call)
    # Report the parts of the line that could not be parsed, but only if the guard or a git gate needed them.
    if was_guarded or (projects and may_commit_or_push):
        call.answer.add_problems(line.problems)
    call.answer.notices = list(dict.fromkeys(call.answer.notices))  # several gates may report one problem
    approvals.refuse_unless_approved(call, action=f"{call.cwd} {event.line}")
    if call.answer.refusals:  # the line will not run, so it needs no reminders
        return
    for project in projects:
        _add_reminders(project, all_checks[project], line, triggered_by_commits.get(project.root, []), call)


def _add_reminders(
    project: Project, checks: CheckSet, line: CommandLine, triggered_by_commits: list[Finding], call: HookCall
) -> None:
    """Add to the answer the reminders that the line's commands trigger, and then those that its commits trigger."""
    reminders = Reminders(project, call.session, checks)
    triggered_by_commands = command.verdict_on(reminders.waiting, project, line).findings
    call.answer.context += reminders.tell(triggered_by_commands, gate="command")
    call.answer.context += reminders.tell_before_commit(triggered_by_commits)


def _check_command(project: Project, checks: CheckSet, line: CommandLine, answer: Answer) -> None:
    """Add the command gate's verdict to the answer, and ask the user about each waiver in the line."""
    verdict = command.judge(checks, project, line)
    messages.add_verdict(answer, verdict, checks, next_step="Nothing was run.")
    for finding in verdict.waived:
        answer.questions.append(f"tacitlint: This command waives the check `{finding.check}`.")


def _guard(project: Project, line: CommandLine, call: HookCall) -> None:
    """Ask the user about a line that would weaken or skip a check, or switch a hook off."""
    from tacitlint.gates.tamper import commands  # noqa: PLC0415 (slow to import, and few commands need it)

    if question := commands.question_about_command(project, line, AGENTS.values()):
        call.answer.questions.append(f"tacitlint: {question}")
        if commands.may_weaken_checks(line):  # the Stop gate must not report it as done without asking
            call.session.weakening_was_asked_about(project.root).set_if_unset()


def _check_commits_and_pushes(line: CommandLine, call: HookCall) -> dict[str, list[Finding]]:
    """Add the verdict on each commit and push of the line to the answer, up to the first refusal.

    Return the findings of the reminders that the commits trigger, by the root of their project.
    """
    from tacitlint.gates.simulation import git_command  # noqa: PLC0415 (slow to import, and few commands need it)

    answer = call.answer
    triggered: dict[str, list[Finding]] = defaultdict(list)
    # A tool call that the agent has started in parallel may yet change what is committed.
    is_foreseeable = not call.pending_tool_calls()
    for root, verb, checks, verdict in git_command.judge(line, is_foreseeable=is_foreseeable):
        if verdict is None:  # the commit or push cannot be simulated, and no git hook would check it
            answer.refusals.append(
                f"tacitlint refused this: it skips the git hooks, and what the {verb} will hold cannot be told "
                f"beforehand. Let the hooks run, or give the `git {verb}` as a command of its own, "
                "with no other call beside it, and with its paths, refs and message written out."
            )
        else:
            next_step = f"Nothing was run. Fix this, then {verb} again."
            messages.add_verdict(answer, verdict, checks, next_step)
            triggered[root] += [finding for finding in verdict.findings if finding.reminds]
        if answer.refusals:
            break
    return triggered
