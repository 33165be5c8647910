"""At the user's prompt: the notes and lessons that apply, a nudge to capture corrections, and new baselines."""

from tacitlint.advice.adviser import Adviser
from tacitlint.agents import all_agents
from tacitlint.agents.events import UserPrompt
from tacitlint.core import call_log
from tacitlint.core.project import Project
from tacitlint.gates.stop import baseline
from tacitlint.gates.stop.session_log import SessionLog
from tacitlint.hook import approvals, messages, unreported_ends
from tacitlint.hook.call import HookCall


def at_prompt(event: UserPrompt, call: HookCall) -> None:
    """Start a turn: mark it in the session's log of tool calls, add the advice, and renew the baselines.

    A worktree's baseline is what was already wrong in it, which the Stop gate does not blame on the agent.
    """
    # When the Stop gate sends the agent back to work, some agents submit the refusal as a prompt. That prompt is
    # not the user's, and starts no turn.
    if call.session.was_sent_back().load() and messages.STOP_REFUSAL in event.text:
        return
    call.session.was_sent_back().take()  # clears the flag for the new turn
    if not call.is_from_subagent:  # only the user's prompt can approve a call
        approvals.read_reply(event.text, call.session)
    project = Project.find(call.cwd)
    if project.opted_in or call.session.has_call_log:  # the session may have worked in another project
        _log_start_of_turn(event, project, call)
    adviser = Adviser(project, call.session)
    with call.step():
        call.answer.context += adviser.at_prompt(event.text, all_agents.notes_folders(project))
    if not project.opted_in:
        return
    with call.step():
        call.answer.context += adviser.capture_nudge()
    if project.git_dir:
        baseline.record(project, call.session)


def _log_start_of_turn(event: UserPrompt, project: Project, call: HookCall) -> None:
    """Add the prompt to the session's log of tool calls, and delete the baselines of the other worktrees.

    Each of those worktrees gets a new baseline when the session next works in it.
    """
    unreported_ends.log_from_transcript(call.session, call.agent, event.transcript_path)
    call.session.log(call_log.PROMPT)
    # After an interrupted turn, the Stop gate has yet to review that turn's calls, and needs the old baselines.
    if not SessionLog(call.session.call_log_path).has_unreviewed_calls:
        call.session.forget_baselines(keep_root=project.root)
