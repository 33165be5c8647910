"""At the end of the agent's turn: the Stop gate."""

import os
from collections.abc import Sequence

from tacitlint.agents.answer import Answer
from tacitlint.agents.events import TurnEnd
from tacitlint.core import block_log
from tacitlint.core.finding import Finding
from tacitlint.core.project import Project
from tacitlint.gates import stop
from tacitlint.hook import messages
from tacitlint.hook.call import HookCall
from tacitlint.render.text import place

_MAX_LISTED_FINDINGS = 5


def at_turn_end(event: TurnEnd, call: HookCall) -> None:
    # A second refusal in one turn could keep the agent from ever stopping.
    may_refuse = not event.was_already_refused
    for project in _projects_of_session(call):
        review = stop.review(project, call.session)
        call.answer.add_problems(review.verdict.problems)
        sent_back = _send_agent_back(project, review, call) if may_refuse else []
        _tell_user_of_findings(project, review, sent_back, call)
        for path in review.weakened_files:
            _report_weakening(project, path, may_refuse, call)


def _projects_of_session(call: HookCall) -> list[Project]:
    """Return the projects that the session has worked in, and the current one if it is an opted-in git repository."""
    roots = [root for root in call.session.baseline_by_root().load() if os.path.isdir(root)]
    current = Project.find(call.cwd)
    if current.opted_in and current.git_dir and current.root not in roots:
        roots.append(current.root)
    return [Project(root) for root in roots]


def _send_agent_back(project: Project, review: stop.Review, call: HookCall) -> list[Finding]:
    """Refuse to let the agent stop if it has findings to fix that it was not yet told of. Return those findings."""
    findings = stop.take_findings_to_send_back(review, call.session)
    if findings:
        block_log.record(project, "stop", review.verdict._replace(findings=findings))
        call.answer.refusals.append(
            f"tacitlint found this in this session's work on {project.root}:\n\n"
            f"{messages.describe(findings, review.checks)}\n\n"
            "Fix it. If a finding is wrong, say so and stop: it will not be raised again."
        )
    return findings


def _tell_user_of_findings(
    project: Project, review: stop.Review, sent_back: list[Finding], call: HookCall
) -> None:
    """List the findings that stay open, and the waivers that the user was not asked about."""
    still_open = [finding for finding in review.verdict.findings if finding not in sent_back]
    _add_list(call.answer, "still open", still_open)
    waived_unasked = [
        finding
        for finding in review.verdict.waived
        if not call.session.waiver_was_asked_about(project.root, finding.path).is_set()
    ]
    _add_list(call.answer, "waived", waived_unasked)


def _add_list(answer: Answer, state: str, findings: Sequence[Finding]) -> None:
    """Add a notice for the user that lists the first few findings. `state` is "still open" or "waived"."""
    if findings:
        places = [f"{finding.check} at {place(finding)}" for finding in findings[:_MAX_LISTED_FINDINGS]]
        if len(findings) > _MAX_LISTED_FINDINGS:
            places.append(f"and {len(findings) - _MAX_LISTED_FINDINGS} more")
        answer.notices.append(f"tacitlint: {state} in this session's work: {', '.join(places)}.")


def _report_weakening(project: Project, path: str, may_refuse: bool, call: HookCall) -> None:
    """Tell the user of a weakened file. If `may_refuse`, also send the agent back, once for each file."""
    call.answer.notices.append(
        f"tacitlint: {path} was weakened or removed in this session. See `git diff -- {path}`."
    )
    if may_refuse and call.session.weakening_was_sent_back(project.root, path).set_if_unset():
        call.answer.refusals.append(
            f"{path} was weakened or removed through the shell. Unless the user asked for that, restore it."
        )
