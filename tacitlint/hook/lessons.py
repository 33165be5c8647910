"""The moments at which a lesson is worth the agent's attention."""

from __future__ import annotations

from tacitlint.advice import adviser
from tacitlint.agents.answer import Answer
from tacitlint.agents.events import Event
from tacitlint.core.project import Project
from tacitlint.lint.syntax import languages

_NOT_CODE = (None, "markdown", "json", "yaml")
_SKILL = "the tacitlint capture skill (`tacitlint:capture`, or `tacitlint-capture` without the plugin)"
_READS_REVIEW = (
    r"(?:gh pr|glab mr) view .*(?:--comments|(?<= )-c\b|--json \S*(?:comments|reviews))"
    r"|(?:gh|glab) api (?!.*(?:POST|PATCH|DELETE| -[fF] )).*/(?:comments|reviews|discussions|notes)\b"
)


def _adviser(project: Project, event: Event) -> adviser.Adviser:
    return adviser.Adviser(project, event.session, str(event.payload.get("agent_id") or ""))


def at_file(event: Event, answer: Answer) -> None:
    project = Project.find(event.file)
    path = project.relative(event.file)
    if path:
        grammar = languages.GRAMMAR_OF_SUFFIX.get(languages.suffix(path))
        is_code = grammar not in _NOT_CODE or (event.tool != "Read" and grammar != "markdown")
        answer.context += _adviser(project, event).for_file(path, is_code)


def after_command(event: Event, answer: Answer) -> None:
    line = event.command
    if not ("commit" in line or "gh " in line or "glab " in line):
        return
    import re

    from tacitlint.lint.syntax import arguments, shell

    project = Project.find(event.cwd)
    adviser = _adviser(project, event)
    for program, *words in (command.layers[-1] for command in shell.commands(line)):
        text = " ".join([program, *words])
        if program == "git" and arguments.parse(program, words).words()[:1] == ["commit"]:
            answer.context += adviser.after_commit()
        elif project.opted_in and re.match(_READS_REVIEW, text) and adviser.once(text):
            answer.context.append(
                f"tacitlint: those are review comments. Use {_SKILL}: triage each, fix the valid ones, and for each "
                'of them answer "why did I write it that way?" and "what class of mistake is this?", then capture it.'
            )


def at_prompt(event: Event, answer: Answer) -> None:
    project = Project.find(event.cwd)
    if project.opted_in and event.is_users_prompt and _adviser(project, event).is_time_to_remind():
        answer.context.append(
            f"tacitlint: when the user corrects you or you get review comments, use {_SKILL}."
        )


def at_start(event: Event, answer: Answer) -> None:
    if event.payload.get("source") == "compact":
        adviser.forget_shown(event.session)
