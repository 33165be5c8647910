"""At the end of the agent's turn: the Stop gate.

In this module `call` is the call of the hook, and a `Call` is that of a tool. A worktree's baseline is what was
already wrong in it before the session's work.
"""

import os
from collections.abc import Sequence

from tacitlint.agents.answer import Answer
from tacitlint.agents.events import TurnEnd
from tacitlint.core import block_log, call_log
from tacitlint.core.finding import Finding
from tacitlint.core.project import Project
from tacitlint.core.roots import find_root
from tacitlint.gates.stop import baseline
from tacitlint.gates.stop.review import Review, review_work, take_findings_to_send_back
from tacitlint.gates.stop.session_log import Call, SessionLog
from tacitlint.gates.stop.timeline import Timeline
from tacitlint.hook import messages, unreported_ends
from tacitlint.hook.call import HookCall
from tacitlint.render.text import place

_MAX_LISTED_FINDINGS = 5


def at_turn_end(event: TurnEnd, call: HookCall) -> None:
    """Review the session's work in each worktree, and record that the work was reviewed.

    If the answer has a refusal, the agent is sent back to work. An error in one worktree does not keep the other
    worktrees from being reviewed.
    """
    unreported_ends.log_from_transcript(call.session, call.agent, event.transcript_path)
    was_sent_back = call.session.was_sent_back().take()
    log = SessionLog(call.session.call_log_path)
    current_project = Project.find(call.cwd)
    tool_calls = log.current_calls()
    if not log.has_any_call and current_project.opted_in and current_project.git_dir:
        tool_calls = _stand_in_for_unlogged_calls(event, call, current_project, log)
    if tool_calls:
        timeline = Timeline(tool_calls, log.path)
        # A second refusal in one turn could keep the agent from ever stopping.
        may_refuse = not (event.was_already_refused or was_sent_back)
        for root in _worktrees_of(tool_calls, current_project):
            with call.step():
                _review(Project(root), timeline, may_refuse, call)
    if call.session.has_call_log:
        call.session.log(call_log.REVIEW)  # marks the tool calls so far as reviewed
    if call.answer.refusals:
        call.session.was_sent_back().save(True)


def _stand_in_for_unlogged_calls(
    event: TurnEnd, call: HookCall, project: Project, log: SessionLog
) -> list[Call]:
    """Return a stand-in for the tool calls of a session whose log shows none: one call that spans the whole turn.

    The log may have been lost, or the agent may have tools that run no hook. Return [] if the session seems
    really to have made no tool call.
    """
    transcripts = call.agent.transcripts()
    # With no transcript to consult, trust a log that exists.
    if transcripts is None and call.session.has_call_log:
        return []
    if transcripts and os.path.isfile(event.transcript_path):
        transcript_calls = transcripts.finished_calls(project, event.transcript_path)
        if next(transcript_calls, None) is None:
            return []
    turn_start = baseline.load(project, call.session).time
    return [Call(log.path, start=turn_start, roots={project.root})]


def _worktrees_of(tool_calls: list[Call], current_project: Project) -> list[str]:
    """Return the roots of the worktrees that the calls worked in, and of the current project if it has opted in.

    The current project counts since commits from another worktree may have been brought into it.
    """
    roots = {root for tool_call in tool_calls for root in tool_call.roots}
    roots |= {find_root(path) for tool_call in tool_calls for path in tool_call.edited_files}
    if current_project.opted_in:
        roots.add(current_project.root)
    # A worktree may have been removed since.
    return sorted(root for root in roots if os.path.exists(os.path.join(root, ".git")))


def _review(project: Project, timeline: Timeline, may_refuse: bool, call: HookCall) -> None:
    """Add what is wrong in one worktree to the answer. The agent is kept from stopping only if `may_refuse`.

    If the worktree has no baseline, nothing can be blamed on the agent, so the findings only go to the user.
    """
    review = review_work(project, call.session, timeline)
    call.answer.add_problems(review.verdict.problems)
    if not baseline.is_known(project, call.session):
        # There is no baseline: the session has only just made this clone, or its state could not be saved.
        if places := _places(review.verdict.findings):
            call.answer.notices.append(
                f"tacitlint has no record of how {project.root} stood before this turn, so it cannot tell whose "
                f"these uncommitted findings are: {places}."
            )
        return
    sent_back = _send_agent_back(project, review, call) if may_refuse else []
    _tell_user_of_findings(project, review, sent_back, call)
    for path in review.weakened_files:
        _report_weakening(project, path, may_refuse, call)


def _send_agent_back(project: Project, review: Review, call: HookCall) -> list[Finding]:
    """Refuse to let the agent stop if it has findings to fix that it was not yet told of. Return those findings."""
    findings = take_findings_to_send_back(review, call.session)
    if findings:
        block_log.record(project, "stop", review.verdict._replace(findings=findings))
        call.answer.refusals.append(
            f"{messages.STOP_REFUSAL}this in this session's work on {project.root}:\n\n"
            f"{messages.describe(findings, review.checks)}\n\n"
            "Fix it. If a finding is wrong, say so and stop: it will not be raised again."
        )
    return findings


def _tell_user_of_findings(
    project: Project, review: Review, sent_back: list[Finding], call: HookCall
) -> None:
    """List the findings that were not sent back to the agent, and the waivers that the user was not asked about."""
    places_sent_back = {finding.place for finding in sent_back}
    still_open = [finding for finding in review.verdict.findings if finding.place not in places_sent_back]
    _add_notice(call.answer, "still open", still_open)
    waived_unasked = [
        finding
        for finding in review.verdict.waived
        if not call.session.waiver_was_asked_about(project.root, finding.path).is_set()
    ]
    _add_notice(call.answer, "waived", waived_unasked)


def _add_notice(answer: Answer, state: str, findings: Sequence[Finding]) -> None:
    """Add a notice for the user that lists the first few findings. `state` is "still open" or "waived"."""
    if findings:
        answer.notices.append(f"tacitlint: {state} in this session's work: {_places(findings)}.")


def _places(findings: Sequence[Finding]) -> str:
    """Return the first few findings as text, such as `no-print at a.py:3:1, and 2 more`, or "" if there are none."""
    places = [f"{finding.check} at {place(finding)}" for finding in findings[:_MAX_LISTED_FINDINGS]]
    if len(findings) > _MAX_LISTED_FINDINGS:
        places.append(f"and {len(findings) - _MAX_LISTED_FINDINGS} more")
    return ", ".join(places)


def _report_weakening(project: Project, path: str, may_refuse: bool, call: HookCall) -> None:
    """Tell the user of a weakened check or settings file. If `may_refuse`, also send the agent back, once."""
    call.answer.notices.append(
        f"tacitlint: {path} was weakened or removed in this session. See `git diff -- {path}`."
    )
    if may_refuse and call.session.weakening_was_sent_back(project.root, path).set_if_unset():
        call.answer.refusals.append(
            f"{messages.STOP_REFUSAL}that {path} was weakened or removed through the shell. "
            "Unless the user asked for that, restore it."
        )
