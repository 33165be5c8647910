"""Observing the agent, and what becomes of it."""

from __future__ import annotations

import os
import time

from tacitlint.agents.answer import Answer
from tacitlint.agents.events import Event
from tacitlint.core import files
from tacitlint.core.project import Project
from tacitlint.learn.observing import calls, journal


def observe(event: Event, answer: Answer) -> None:
    project = Project.find(event.cwd)
    if journal.is_on(project):
        phase = calls.INTENT if event.name == "PreToolUse" else calls.RESULT
        try:
            journal.append(project, [calls.observation(project, event.payload, phase, time.time())])
        except OSError as error:  # no notice: this call was checked, and it would come with every call
            from tacitlint.core import error_log

            error_log.record("Observing", str(error))


def at_start(event: Event, answer: Answer) -> None:
    """Only their number: a candidate may hold a stranger's words."""
    project = Project.find(event.cwd)
    if waiting := len(files.listing(project.root, f"{project.papercuts}/candidates", ".md")):
        line = f"tacitlint: mined candidates that wait for the user's review: {waiting}. `tacitlint mine` lists them."
        answer.context.append(line)
        answer.notices.append(line)


def at_end(event: Event, answer: Answer) -> None:
    project = Project.find(event.cwd)
    if journal.is_on(project) and os.path.exists(journal.live(project)):
        from tacitlint.hook import background

        background.start("mining", project, str(event.payload.get("transcript_path") or ""))
