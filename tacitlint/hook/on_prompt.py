"""At the user's prompt: a reminder to capture corrections, and a new baseline for the Stop gate."""

from tacitlint.advice.adviser import Adviser
from tacitlint.core.project import Project
from tacitlint.gates import baseline
from tacitlint.hook.call import HookCall


def at_prompt(call: HookCall) -> None:
    project = Project.find(call.cwd)
    if not project.opted_in:
        return
    with call.step():
        call.answer.context += Adviser(project, call.session).at_prompt()
    if project.git_dir:
        baseline.start_turn(project, call.session)
