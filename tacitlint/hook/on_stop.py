"""The start and the end of the agent's turns."""

from __future__ import annotations

from tacitlint.agents.answer import Answer
from tacitlint.agents.events import Event
from tacitlint.core import session
from tacitlint.core.project import Project
from tacitlint.lint import load_checks
from tacitlint.lint.check import WHOLE_CHANGE


def at_start(event: Event, answer: Answer) -> None:
    session.forget_old()
    project = Project.find(event.cwd)
    if not project.opted_in:
        return
    answer.report(load_checks.load(project).problems)
    if event.is_from_plugin and project.git_dir:
        from tacitlint.install import locate

        locate.link_if_missing(project.git_dir)  # so that the project's shared hooks find this installation
    _begin(project, event)


def at_prompt(event: Event, answer: Answer) -> None:
    project = Project.find(event.cwd)
    if project.opted_in and event.is_users_prompt:
        _begin(project, event)


def _begin(project: Project, event: Event) -> None:
    if project.git_dir:
        from tacitlint.gates import stop

        stop.begin(project, event.session, is_prompt=event.name == "UserPromptSubmit")


def at_stop(event: Event, answer: Answer) -> None:
    from tacitlint.gates import stop

    here = Project.find(event.cwd)
    for root in dict.fromkeys(
        [*stop.roots(event.session), *[here.root] * bool(here.opted_in and here.git_dir)]
    ):
        _review(Project(root), event, answer)


def _review(project: Project, event: Event, answer: Answer) -> None:
    from tacitlint.core import block_log
    from tacitlint.gates import stop
    from tacitlint.hook import messages
    from tacitlint.render.text import place

    checks, verdict, weakened = stop.review(project, event.session)
    answer.report(verdict.problems)
    # This is the first moment for a whole-change check, so its warnings are raised too.
    whole = {check.id for check in checks.judging(WHOLE_CHANGE).checks}
    due = [finding for finding in verdict.findings if finding.blocks or finding.check in whole]
    may_ask = not event.payload.get("stop_hook_active")
    fresh = stop.not_yet_told(event.session, due) if may_ask else []
    if fresh:
        block_log.record(project, "stop", verdict._replace(findings=fresh))
        answer.refusals.append(
            f"tacitlint found this in this session's work on {project.root}:\n\n{messages.describe(fresh, checks)}\n\n"
            "Mend it. If a finding is wrong, say so and stop: it will not be raised again."
        )
    unasked = [own for own in verdict.waived if not event.session.load(f"waived {project.root} {own.path}")]
    for state, findings in (
        ("still open", [own for own in verdict.findings if own not in fresh]),
        ("waived", unasked),
    ):
        if findings:
            listed = ", ".join(f"{finding.check} at {place(finding)}" for finding in findings[:5])
            answer.notices.append(f"tacitlint: {state} in this session's work: {listed}.")
    for path in weakened:
        answer.notices.append(
            f"tacitlint: {path} was weakened or removed in this session. See `git diff -- {path}`."
        )
        if may_ask and event.session.once(f"weakened {project.root} {path}"):
            answer.refusals.append(
                f"{path} was weakened or removed through the shell. Unless the user asked for that, restore it."
            )
