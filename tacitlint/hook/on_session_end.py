"""At the end of a session: tidy up, and start mining it for lessons in the background."""

import os

from tacitlint.agents.events import SessionEnd
from tacitlint.core.project import Project
from tacitlint.hook import background
from tacitlint.hook.call import HookCall
from tacitlint.learn.observing import journal


def at_end(event: SessionEnd, call: HookCall) -> None:
    """Delete the session's copies of edited files, and start mining if there may be tool calls to learn from."""
    call.session.forget_texts_before_edits()
    project = Project.find(call.cwd)
    # A call log is reason enough, even with no journal file: if an agent has no `--observe` hook, mining reads
    # the tool calls from the transcript.
    if journal.is_on(project) and (call.session.has_call_log or os.path.exists(journal.live_path(project))):
        background.start("mining", project, call.agent.name, event.transcript_path)
