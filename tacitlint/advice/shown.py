"""The record of the lessons and notes that are in the agent's context, and how a lesson is written there."""

from collections.abc import Iterable

from tacitlint.advice.lessons import Lesson
from tacitlint.core.session import Flag, Session
from tacitlint.render.terminal import safe_line, shorten

_MAX_ADVICE_LENGTH = 700


class Shown:
    """Tracks which lessons and notes are in the agent's context, so that each is shown once across all projects."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def lesson(self, lesson: Lesson) -> Flag:
        return self._session.advice_was_shown(root="", topic=f"lesson {lesson.key}")

    def note(self, path: str) -> Flag:
        return self._session.advice_was_shown(root="", topic=f"note {path}")

    def take_lessons(self, lessons: Iterable[Lesson], room: int) -> list[str]:
        """Return a line for each of the first lessons that fit in `room` characters. Mark them as shown."""
        lines = []
        for lesson in lessons:
            line = describe_lesson(lesson)
            if len(line) > room:
                break
            if self.lesson(lesson).set_if_unset():  # unless it was shown, as by a concurrent hook
                lines.append(line)
                room -= len(line)
        return lines

    def unseen(self, lessons: Iterable[Lesson]) -> list[Lesson]:
        return [lesson for lesson in lessons if not self.lesson(lesson).is_set()]


def describe_lesson(lesson: Lesson) -> str:
    """Return a line such as "- Lock rows in id order. Why: … (lock-rows, 3×)"."""
    return safe_line(f"- {shorten(lesson.advice, _MAX_ADVICE_LENGTH)} ({lesson.id}, {lesson.hits}×)")
