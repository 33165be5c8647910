"""Notes at the start of a session."""

from tacitlint.agent import background
from tacitlint.agent.answer import Answer
from tacitlint.agent.event import Event
from tacitlint.core.project import Project
from tacitlint.memory import folders


def at_start(event: Event, answer: Answer) -> None:
    project = Project.find(event.cwd)
    if any(map(folders.listing, folders.of(project).values())):
        from tacitlint.memory import briefing

        prepared = briefing.prepare(project)
        answer.context.append(prepared.text)
        if prepared.has_backlog:
            background.start("indexing", project)
