"""Choose what to tell the agent at each moment. Repeated text gets ignored, so each piece is told once.

A lesson's scope is the files that it is about. A checklist is the list of all the lessons that have no scope.
"""

from tacitlint.advice import active_lessons
from tacitlint.advice.active_lessons import ActiveLesson
from tacitlint.core import globs
from tacitlint.core.project import Project
from tacitlint.core.session import Session
from tacitlint.lint.syntax import languages

_MAX_LIST_LENGTH = 4_500  # characters, so that two lists fit in the 10,000 that an agent accepts from a hook
_MAX_PROBLEMS_LENGTH = 800
_LINE_OVERHEAD = 100  # room for a lesson's id and hits
_PROMPTS_BETWEEN_REMINDERS = 10
_CODE_CHECKLIST = "checklist for code"
_COMMIT_CHECKLIST = "checklist after a commit"
_REFUSED_FILES = "refused lessons files"
_CAPTURE_SKILL = (
    "the tacitlint capture skill (`tacitlint:capture`, or `tacitlint-capture` without the plugin)"
)


def file_topic(lesson: ActiveLesson) -> str:
    """Return the key under which the session records that `lesson` was shown when a file was read or edited.

    Lessons with no scope share one key, since they are shown together as a checklist.
    """
    return f"lesson {lesson.id}" if lesson.scope else _CODE_CHECKLIST


class Adviser:
    """Each method returns the paragraphs to add to the agent's context at one event, often an empty list."""

    def __init__(self, project: Project, session: Session) -> None:
        self._project = project
        self._session = session

    def before_reading(self, path: str) -> list[str]:
        """Return the advice on a file. Reading a document, data or an unknown type brings no checklist."""
        return self._at_file(path, is_code=_grammar(path) not in (None, "markdown", "json", "yaml"))

    def before_editing(self, path: str) -> list[str]:
        """Return the advice on a file. Editing any file but markdown also brings the checklist for code."""
        return self._at_file(path, is_code=_grammar(path) != "markdown")

    def after_commit(self) -> list[str]:
        heading = "Before you push, check the work against these lessons:"
        return self._checklist(active_lessons.load(self._project), _COMMIT_CHECKLIST, heading)

    def after_reading_review(self, command: str) -> list[str]:
        """Tell the agent how to learn from the review comments that `command` printed, once for each command."""
        if not self._project.opted_in or not self._mark_shown_if_new(f"review {command}"):
            return []
        return [
            f"tacitlint: those are review comments. Use {_CAPTURE_SKILL}: triage each, fix the valid ones, and for "
            'each of them answer "why did I write it that way?" and "what class of mistake is this?", then capture it.'
        ]

    def at_prompt(self) -> list[str]:
        """Remind the agent to capture corrections, at the first prompt in its context and every tenth after."""
        prompt_count = self._session.prompt_count()
        earlier_prompts = prompt_count.load()
        prompt_count.save(earlier_prompts + 1)
        if earlier_prompts % _PROMPTS_BETWEEN_REMINDERS != 0:
            return []
        return [f"tacitlint: when the user corrects you or you get review comments, use {_CAPTURE_SKILL}."]

    def _at_file(self, path: str, is_code: bool) -> list[str]:
        """Return the lessons scoped to `path` and, if `is_code`, the checklist of unscoped lessons. Neither repeats.

        The first call also names the lessons files that cannot be read.
        """
        lessons, problems = active_lessons.read(self._project)
        paragraphs = []
        if problems and self._mark_shown_if_new(_REFUSED_FILES):
            heading = "tacitlint: tell the user that the lessons of these files are left out:"
            paragraphs.append("\n- ".join([heading, *problems])[:_MAX_PROBLEMS_LENGTH])
        if new_lessons := self._take_lessons_about(path, lessons):
            paragraphs.append(_format_list(f"Lessons that apply to {path}:", new_lessons))
        if is_code:
            paragraphs += self._checklist(lessons, _CODE_CHECKLIST, "Lessons from earlier reviews:")
        return paragraphs

    def _take_lessons_about(self, path: str, lessons: list[ActiveLesson]) -> list[ActiveLesson]:
        """Return the lessons scoped to `path` that were not yet shown, as many as fit in a list. Mark them shown."""
        taken = []
        room = _MAX_LIST_LENGTH
        for lesson in lessons:
            length = len(lesson.summary) + _LINE_OVERHEAD
            if length >= room or not globs.covers(lesson.scope, path):
                continue
            if self._mark_shown_if_new(file_topic(lesson)):
                taken.append(lesson)
                room -= length
        return taken

    def _checklist(self, lessons: list[ActiveLesson], topic: str, heading: str) -> list[str]:
        """Return the list of the lessons that have no scope, unless it was already shown under this topic."""
        unscoped = [lesson for lesson in lessons if not lesson.scope]
        if unscoped and self._mark_shown_if_new(topic):
            return [_format_list(heading, unscoped)]
        return []

    def _mark_shown_if_new(self, topic: str) -> bool:
        """Mark `topic` as shown, and return True if it had not been shown before."""
        return self._session.advice_was_shown(self._project.root, topic).set_if_unset()


def _grammar(path: str) -> str | None:
    """Return the name of the grammar for a file's suffix, such as "markdown", or None for an unknown suffix."""
    return languages.GRAMMAR_OF_SUFFIX.get(languages.suffix(path))


def _format_list(heading: str, lessons: list[ActiveLesson]) -> str:
    """Return as many lessons as fit, under a heading."""
    text = f"tacitlint: {heading}"
    for shown_count, lesson in enumerate(lessons):
        line = f"\n- {lesson.summary} ({lesson.id}, {lesson.hits}×)"
        if len(text) + len(line) > _MAX_LIST_LENGTH:
            return f"{text}\nAnd {len(lessons) - shown_count} more: `tacitlint list`."
        text += line
    return text
