"""What the agent is told before an edit that is not refused: reminders, and lessons about its files."""

from tacitlint.advice.adviser import Adviser
from tacitlint.advice.reminders import Reminders
from tacitlint.core.change import Change
from tacitlint.core.project import Project
from tacitlint.gates import triggers
from tacitlint.hook.call import HookCall
from tacitlint.lint.check import CheckSet


def add_reminders(project: Project, all_checks: CheckSet, edit: Change, call: HookCall) -> None:
    """Add the reminders that an edit triggers to the answer."""
    reminders = Reminders(project, call.session, all_checks)
    triggered = triggers.in_edit(reminders.waiting, project.root, edit)
    call.answer.add_problems(triggered.problems)
    call.answer.context += reminders.tell(triggered.findings, gate="write")


def add_lessons(project: Project, paths: list[str], call: HookCall) -> None:
    """Add the lessons about the edited files to the answer. `paths` are absolute, and may be outside `project`."""
    adviser = Adviser(project, call.session)
    for path in filter(None, map(project.relative, paths)):
        call.answer.context += adviser.before_editing(path)
