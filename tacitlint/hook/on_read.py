"""Before the agent reads a file: lessons about that file."""

from tacitlint.advice.adviser import Adviser
from tacitlint.agents.events import BeforeRead
from tacitlint.core.project import Project
from tacitlint.hook.call import HookCall


def before_read(event: BeforeRead, call: HookCall) -> None:
    project = Project.find(event.path)
    if path := project.relative(event.path):
        call.answer.context += Adviser(project, call.session).before_reading(path)
