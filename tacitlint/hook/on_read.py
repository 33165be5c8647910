"""Before the agent reads a file: the reminders on its path, and lessons about it."""

from tacitlint.advice.adviser import Adviser
from tacitlint.advice.reminders import Reminders
from tacitlint.agents.events import BeforeRead
from tacitlint.core.project import Project
from tacitlint.gates import triggers
from tacitlint.hook.call import HookCall
from tacitlint.lint import load_checks


def before_read(event: BeforeRead, call: HookCall) -> None:
    """Add the advice on a file to the answer. Reminders need a project that has opted in, but lessons do not."""
    project = Project.find(event.path)
    path = project.relative(event.path)
    if not path:
        return
    if project.opted_in:
        with call.step():
            reminders = Reminders(project, call.session, load_checks.load_all(project))
            triggered = triggers.in_read(reminders.waiting, project.root, path)
            call.answer.context += reminders.tell(triggered.findings, gate="read")
    call.answer.context += Adviser(project, call.session).before_reading(path)
