"""Choose what to tell the agent at each moment. Repeated text gets ignored, so each piece is told once.

A lesson's scope is the files that it is about, and its hits are how often the mistake was made. The checklist is
a list of lessons that have no scope. A topic is the key under which the session records that something was told.
"""

from collections.abc import Sequence

from tacitlint.advice import by_path, lessons
from tacitlint.advice.lessons import Lesson
from tacitlint.advice.shown import Shown
from tacitlint.core.project import Project
from tacitlint.core.session import Session
from tacitlint.lint.syntax import languages
from tacitlint.memory import folders

CODE_CHECKLIST = "checklist for code"
COMMIT_CHECKLIST = "checklist after a commit"

_MAX_CHECKLIST_LENGTH = 4_000  # characters, of the 10,000 that an agent accepts from a hook
_VERY_MANY_LESSONS = 60
_MAX_PROBLEMS_LENGTH = 800
_PROMPTS_BETWEEN_NUDGES = 10
_REFUSED_FILES = "refused lessons files"
_CAPTURE_SKILL = (
    "the tacitlint capture skill (`tacitlint:capture`, or `tacitlint-capture` without the plugin)"
)


class Adviser:
    """Each method returns the paragraphs to add to the agent's context at one event, often an empty list."""

    def __init__(self, project: Project, session: Session) -> None:
        self._project = project
        self._session = session

    def before_reading(self, path: str) -> list[str]:
        return self._at_file(path, by_path.READ, is_code_to_read(_grammar(path)))

    def before_editing(self, path: str) -> list[str]:
        return self._at_file(path, by_path.EDIT, is_code_to_edit(_grammar(path)))

    def after_commit(self) -> list[str]:
        heading = "Before you push, check the work against these lessons:"
        return self._checklist(lessons.read(self._project).lessons, COMMIT_CHECKLIST, heading)

    def after_reading_review(self, command: str) -> list[str]:
        """Tell the agent how to learn from the review comments that `command` printed, once for each command."""
        if not self._project.opted_in or not self._mark_shown_if_new(f"review {command}"):
            return []
        return [
            f"tacitlint: those are review comments. Use {_CAPTURE_SKILL}: triage each, fix the valid ones, and for "
            'each of them answer "why did I write it that way?" and "what class of mistake is this?", then capture it.'
        ]

    def at_prompt(self, prompt: str, agent_folders: Sequence[str]) -> list[str]:
        """Return the notes and lessons that best match a prompt. `agent_folders` hold the agents' own notes."""
        known_lessons = lessons.read(self._project).lessons
        if not known_lessons and not folders.has_notes(self._project, agent_folders):
            return []
        from tacitlint.advice.recall import Recall  # noqa: PLC0415 (slow to import, and many have nothing to recall)

        return Recall(self._project, self._session, agent_folders, known_lessons).at_prompt(prompt)

    def capture_nudge(self) -> list[str]:
        """Ask the agent to capture corrections, at the first prompt in its context and every tenth after."""
        prompt_count = self._session.prompt_count()
        earlier_prompts = prompt_count.load()
        prompt_count.save(earlier_prompts + 1)
        if earlier_prompts % _PROMPTS_BETWEEN_NUDGES != 0:
            return []
        return [f"tacitlint: when the user corrects you or you get review comments, use {_CAPTURE_SKILL}."]

    def _at_file(self, path: str, action: str, is_code: bool) -> list[str]:
        """Return the lessons scoped to `path` and, if `is_code`, the checklist of unscoped lessons.

        The first call also names the lessons files that cannot be read.
        """
        known_lessons, problems = lessons.read(self._project)
        paragraphs = []
        if problems and self._mark_shown_if_new(_REFUSED_FILES):
            heading = "tacitlint: tell the user that the lessons of these files are left out:"
            paragraphs.append("\n- ".join([heading, *problems])[:_MAX_PROBLEMS_LENGTH])
        paragraphs += by_path.advise(known_lessons, self._session, self._project.root, path, action)
        if is_code:
            paragraphs += self._checklist(known_lessons, CODE_CHECKLIST, "Lessons from earlier reviews:")
        return paragraphs

    def _checklist(self, known_lessons: list[Lesson], topic: str, heading: str) -> list[str]:
        """Return a paragraph with the checklist's lessons that the agent has not seen, those with most hits first.

        Return [] if there are none, or if the checklist was already given under `topic`.
        """
        checklist = _on_checklist(known_lessons)
        if not checklist or not self._mark_shown_if_new(topic):
            return []
        relevance = self._session.lesson_relevance().load()  # how well each lesson fits the user's prompts
        checklist.sort(key=lambda lesson: (lesson.hits, relevance.get(lesson.key, 0.0)), reverse=True)
        shown = Shown(self._session)
        lines = shown.take_lessons(shown.unseen(checklist), _MAX_CHECKLIST_LENGTH)
        if not lines:
            return []
        if unseen_count := len(shown.unseen(checklist)):  # the lessons that did not fit
            lines.append(f"And {unseen_count} more: `tacitlint list`.")
        return ["\n".join([f"tacitlint: {heading}", *lines])]

    def _mark_shown_if_new(self, topic: str) -> bool:
        """Mark `topic` as shown, and return True if it had not been shown before."""
        return self._session.advice_was_shown(self._project.root, topic).set_if_unset()


def has_checklist(known_lessons: list[Lesson]) -> bool:
    return bool(_on_checklist(known_lessons))


def is_code_to_read(grammar: str | None) -> bool:
    """True if reading a file of this grammar triggers the checklist. None stands for an unknown file type.

    This is narrower than `is_code_to_edit`: data files and unknown types count only when they are edited.
    """
    return grammar not in (None, "markdown", "json", "yaml")


def is_code_to_edit(grammar: str | None) -> bool:
    """True if editing a file of this grammar triggers the checklist. None stands for an unknown file type."""
    return grammar != "markdown"


def _on_checklist(known_lessons: list[Lesson]) -> list[Lesson]:
    """Return the lessons that have no scope and are active, which means neither in the backlog nor promoted.

    If very many lessons have no scope, those with a single hit are left out, since only their order in the files
    would decide which are told. The agent still gets such a lesson when a prompt matches it.
    """
    unscoped = [lesson for lesson in known_lessons if not lesson.paths]
    min_hits = 2 if len(unscoped) > _VERY_MANY_LESSONS else 0
    return [lesson for lesson in unscoped if lesson.is_active and lesson.hits >= min_hits]


def _grammar(path: str) -> str | None:
    """Return the name of the grammar for a file's suffix, such as "markdown", or None for an unknown suffix."""
    return languages.GRAMMAR_OF_SUFFIX.get(languages.suffix(path))
