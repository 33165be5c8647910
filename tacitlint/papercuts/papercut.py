"""The lessons of one file, each with its id, hits and state."""

import re
from typing import NamedTuple

from tacitlint.core import front_matter
from tacitlint.core.errors import UserError
from tacitlint.papercuts import ids, markdown

CANDIDATE, OPEN, BACKLOG, PROMOTED, ADVICE = "candidate", "open", "backlog", "promoted", "advice"


_FORBIDS = re.compile(
    r"\W*(?:never(?: do| use)?|don'?ts?|do not|forbidden|banned|禁止(?:事项)?)\b[^\w`]*", re.IGNORECASE
)


class Papercut(NamedTuple):
    id: str
    state: str
    file: str
    paths: list[str]
    lesson: markdown.Lesson
    twins: tuple[markdown.Lesson, ...] = ()  # copies of its first line, as a merge leaves them

    @property
    def text(self) -> str:
        return self.lesson.text

    @property
    def text_in_context(self) -> str:
        """With the lead-in or heading that it cannot be read without, such as "Never:" or "In `src/`"."""
        lead = self.lesson.context.rpartition("\n")[2].replace("**", "").strip(" -*_")
        if _FORBIDS.fullmatch(lead) and not _FORBIDS.match(self.text):
            return f"Never {self.text}"
        is_needed = (
            lead.endswith((":", "：")) or re.match(r"(?i)(?:in|when|for|inside)\b", lead) or "/`" in lead
        )
        return f"{lead.rstrip(':：*')}: {self.text}" if is_needed else self.text

    @property
    def hits(self) -> int:
        return max(lesson.marker.hits for lesson in (self.lesson, *self.twins))

    def is_due(self, promote_at: int) -> bool:
        is_unsettled = self.state == OPEN or (self.state == BACKLOG and self.lesson.marker.state != ADVICE)
        return self.hits >= promote_at and is_unsettled

    @property
    def place(self) -> str:
        return f"{self.file}:{self.lesson.start + 1}"


def read(texts: dict[str, tuple[str, str]]) -> list[Papercut]:
    """`texts` has each file's text, and the state of a lesson there whose marker names none."""
    found = [papercut for file, (text, state) in texts.items() for papercut in _in_file(file, text, state)]
    written = {papercut.id for papercut in found}
    named: dict[str, Papercut] = {}
    for papercut in found:
        own = papercut.id
        while not own or own in named:
            own = f"{own}-2" if own else ids.derive(papercut.text, written | named.keys())
        named[own] = papercut._replace(id=own)
    return list(named.values())


def _in_file(file: str, text: str, default_state: str) -> list[Papercut]:
    try:
        paths, lessons = front_matter_paths(text), markdown.lessons(text)
    except UserError as error:
        raise UserError(f"{file}: {error}.") from error
    papercuts = []
    for copies in _group_twins(lessons):
        lesson = max(copies, key=lambda copy: len(copy.text))
        own_id = max(copy.marker.id for copy in copies)
        state = max(copy.marker.state for copy in copies)  # "promoted" over "advice" over none
        state = state if state == PROMOTED or default_state == OPEN else ""
        twins = tuple(copy for copy in copies if copy is not lesson)
        papercuts.append(Papercut(own_id, state or default_state, file, paths, lesson, twins))
    return papercuts


def _group_twins(lessons: list[markdown.Lesson]) -> list[list[markdown.Lesson]]:
    groups: dict[str, list[list[markdown.Lesson]]] = {}
    for lesson in lessons:
        alike = groups.setdefault(lesson.text.partition("\n")[0], [])
        group = next((group for group in alike if _are_twins(group[0], lesson)), None)
        if group is None:
            alike.append([lesson])
        else:
            group.append(lesson)
    return sorted((group for alike in groups.values() for group in alike), key=lambda group: group[0].start)


def _are_twins(one: markdown.Lesson, other: markdown.Lesson) -> bool:
    written = {one.marker.id, other.marker.id} - {""}
    return len(written) == 1 and (one.text.startswith(other.text) or other.text.startswith(one.text))


def front_matter_paths(text: str) -> list[str]:
    """Return `paths` as Claude Code's rules have it; `applyTo` and `globs` are other tools' names for it."""
    header = front_matter.read(text)
    value = header.get("paths") or header.get("applyTo") or header.get("globs") or []
    listed = re.split(r",(?![^{]*\})", value) if isinstance(value, str) else value
    if not isinstance(listed, list) or not all(isinstance(glob, str) for glob in listed):
        raise UserError("`paths` in its front matter must be a list of globs")
    return [glob.strip() for glob in listed if glob.strip() not in ("", "**", "**/*")]
