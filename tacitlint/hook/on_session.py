"""Notes at the start of a session."""

from tacitlint.agents.answer import Answer
from tacitlint.agents.events import Event
from tacitlint.core.project import Project
from tacitlint.hook import background
from tacitlint.memory import folders


def at_start(event: Event, answer: Answer) -> None:
    project = Project.find(event.cwd)
    if any(map(folders.listing, folders.of(project).values())):
        from tacitlint.memory import session_notes

        prepared = session_notes.prepare(project)
        answer.context.append(prepared.text)
        if prepared.has_backlog:
            background.start("indexing", project)
