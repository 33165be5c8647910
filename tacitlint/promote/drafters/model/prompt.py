"""The parts that the requests' prompts share."""

import re
from collections.abc import Mapping, Sequence
from importlib import resources

from tacitlint.core import redact
from tacitlint.llm.request import quote
from tacitlint.promote.drafters.model.requirement import Requirement
from tacitlint.promote.lesson import Lesson

TEXT = {"type": "string"}


def instructions(step: str) -> str:
    return (resources.files(__package__) / "prompts" / f"{step}.md").read_text(encoding="utf-8").strip()


def section(title: str, data: str) -> str:
    """Return a titled part of a prompt that holds untrusted text, or "" for no text."""
    return f"## {title}\n\n{quote(redact.without_tokens(data))}" if data else ""


def join(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def statements(lessons: Sequence[Lesson], ids: Mapping[Lesson, str]) -> str:
    """Return the lessons as their files have them, each after its id if it has one."""
    lines: list[str] = []
    previous: Lesson | None = None
    for lesson in lessons:
        if previous is None or previous.file != lesson.file:
            lines += ["", f"=== {lesson.file} ({_reach(lesson)})"]
            previous = None
        if lesson.titles and (previous is None or previous.titles != lesson.titles):
            lines.append("# " + " > ".join(" ".join(title.split()) for title in lesson.titles))
        elif previous and previous.titles and not lesson.titles:
            lines.append("#")
        lines.append(f"[{ids[lesson]}] {lesson.text}" if lesson in ids else f"- {lesson.text}")
        previous = lesson
    return re.sub(r"\n{2,}", "\n", "\n".join(lines)).strip()


def requirements(listed: Sequence[Requirement]) -> str:
    return "\n".join(f"{item.id} (of {item.statement_id}): {item.text}" for item in listed)


def _reach(lesson: Lesson) -> str:
    return f"applies only to {', '.join(lesson.scope)}" if lesson.scope else "applies to the whole repository"
