"""Record the agent's tool calls, to learn from them later."""

import time

from tacitlint.agents.events import AfterTool, BeforeCommand
from tacitlint.core import error_log
from tacitlint.core.project import Project
from tacitlint.hook.call import HookCall
from tacitlint.learn.observing import calls, journal


def record(event: BeforeCommand | AfterTool, call: HookCall) -> None:
    """Add a tool call to the project's journal: as an intent before it runs, and as a result after.

    A call whose outcome is unknown is left out, since it may have failed without reporting an error.
    """
    project = Project.find(call.cwd)
    if not journal.is_on(project) or not event.call.is_outcome_known:
        return
    phase = calls.INTENT if isinstance(event, BeforeCommand) else calls.RESULT
    try:
        journal.append(project, [calls.observation(project, event.call, phase, time.time())])
    except OSError as error:
        # Only log the error. The gates are not affected, and a notice would be repeated at every tool call.
        error_log.record("Observing", str(error))
