"""The parts that the requests' prompts share."""

import itertools
import json
import re
from collections.abc import Mapping, Sequence
from importlib import resources

from tacitlint.core import redact
from tacitlint.lint.check import Example
from tacitlint.llm.request import quote
from tacitlint.promote.drafters.model.requirement import Probe, Requirement
from tacitlint.promote.lesson import Lesson

TEXT = {"type": "string"}  # as a JSON Schema

_MAX_QUOTED = 600  # characters of an example


def instructions(step: str) -> str:
    """Return the fixed text that opens the prompt of a step, such as "triage"."""
    return (resources.files(__package__) / "prompts" / f"{step}.md").read_text(encoding="utf-8").strip()


def section(title: str, data: str) -> str:
    """Return a titled part of a prompt, with the untrusted `data` masked and fenced; "" for no data."""
    return f"## {title}\n\n{quote(redact.mask_credentials(data))}" if data else ""


def join(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def statements(lessons: Sequence[Lesson], ids: Mapping[Lesson, str]) -> str:
    """Return the lessons as prompt text, under their files and titles.

    A lesson in `ids` is prefixed with its id, and any other with a bullet:

        === AGENTS.md (applies to the whole repository)
        # Style > Python
        [S1] Never use `print`.
        - Keep functions short.
    """
    lines = []
    for header, group in itertools.groupby(lessons, key=_header_line):
        lines.append(header)
        last_titles: tuple[str, ...] = ()
        for lesson in group:
            if lesson.titles != last_titles:
                lines.append(_title_line(lesson.titles))
                last_titles = lesson.titles
            lines.append(f"[{ids[lesson]}] {lesson.text}" if lesson in ids else f"- {lesson.text}")
    without_blank_lines = re.sub(r"\n{2,}", "\n", "\n".join(lines))
    return without_blank_lines.strip()


def _header_line(lesson: Lesson) -> str:
    """Return the line that names a lesson's file and scope. Papercuts in one file may differ in their scope."""
    return f"=== {lesson.file} ({_describe_scope(lesson)})"


def requirements(listed: Sequence[Requirement]) -> str:
    """Return one line for each requirement, such as "R1 (of S2): …", where S2 is its statement's id."""
    return "\n".join(
        f"{requirement.id} (of {requirement.statement_id}): {requirement.text}" for requirement in listed
    )


def show(example: Example) -> str:
    """Return an example on one line, as JSON. A long example is cut short."""
    return json.dumps(example, ensure_ascii=False)[:_MAX_QUOTED]


def show_probe(probe: Probe) -> str:
    """Return a probe on one line, with its branch if it names one."""
    return (
        f"{show(probe.example)} on the branch {show(probe.branch)}" if probe.branch else show(probe.example)
    )


def _title_line(titles: tuple[str, ...]) -> str:
    """Return a line such as "# Style > Python". With no titles, a bare "#" ends the section above."""
    if not titles:
        return "#"
    return "# " + " > ".join(" ".join(title.split()) for title in titles)


def _describe_scope(lesson: Lesson) -> str:
    return f"applies only to {', '.join(lesson.scope)}" if lesson.scope else "applies to the whole repository"
