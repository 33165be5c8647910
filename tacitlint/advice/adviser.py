"""Which lessons to show the agent, and when. Text that is repeated becomes wallpaper, so each shows once."""

from __future__ import annotations

from tacitlint.advice import active_lessons
from tacitlint.core import globs, home
from tacitlint.core.project import Project
from tacitlint.core.session import Session

_BUDGET = 4_500  # characters for each of the two lists, of the host's 10,000
_REMIND_EVERY = 10


class Adviser:
    """`agent` is a subagent's id, or "": each has a context of its own."""

    def __init__(self, project: Project, session: Session, agent: str) -> None:
        self._project, self._session = project, session
        self._context = f"{agent} {session.load('compactions') or 0}"

    def _lessons(self) -> list[active_lessons.Advice]:
        own = (
            active_lessons.load(self._project.root, self._project.papercuts) if self._project.opted_in else []
        )
        return sorted(own + active_lessons.load(home.path(), "papercuts"), key=lambda advice: -advice[0])

    def once(self, name: str) -> bool:
        return self._session.once(f"{self._context} {self._project.root} {name}")

    def for_file(self, path: str, is_code: bool) -> list[str]:
        lessons = self._lessons()
        scoped = [own for own in lessons if own[3] and globs.covers(own[3], path)]
        fresh, room = [], _BUDGET
        for own in scoped:
            if len(own[2]) + 100 < room and self.once(f"lesson {own[1]}"):
                fresh.append(own)
                room -= len(own[2]) + 100
        said = _listed(f"Lessons that apply to {path}:", fresh)
        return said + (self._checklist(lessons, "code", "Lessons from earlier reviews:") if is_code else [])

    def after_commit(self) -> list[str]:
        return self._checklist(
            self._lessons(), "commit", "Before you push, check the work against these lessons:"
        )

    def _checklist(self, lessons: list[active_lessons.Advice], moment: str, heading: str) -> list[str]:
        unscoped = [own for own in lessons if not own[3]]
        return _listed(heading, unscoped) if unscoped and self.once(f"checklist {moment}") else []

    def is_time_to_remind(self) -> bool:
        """At the first prompt and every tenth after it, counted anew from a compaction."""
        count = self._session.load(f"prompts {self._context}") or 0
        self._session.store(f"prompts {self._context}", count + 1)
        return count % _REMIND_EVERY == 0


def forget_shown(session: Session) -> None:
    """After a compaction the agent has lost what it was shown."""
    session.store("compactions", (session.load("compactions") or 0) + 1)


def _listed(heading: str, lessons: list[active_lessons.Advice]) -> list[str]:
    lines = [f"tacitlint: {heading}"]
    for shown, (hits, name, text, _) in enumerate(lessons):
        line = f"- {text} ({name}, {hits}×)"
        if sum(map(len, lines)) + len(lines) + len(line) > _BUDGET:
            lines.append(f"And {len(lessons) - shown} more: `tacitlint list`.")
            break
        lines.append(line)
    return ["\n".join(lines)] if lessons else []
