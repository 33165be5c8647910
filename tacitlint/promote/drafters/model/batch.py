"""Lessons that share their requests."""

import itertools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from tacitlint.promote.drafters.model import prompt
from tacitlint.promote.drafters.model.requirement import Requirement
from tacitlint.promote.lesson import Lesson

MAX_CALLS = 8  # for one batch
MAX_CHARACTERS = 150_000  # sent for one batch, over all its calls

_SPLIT_AT = 24_000  # characters of one file
_PACK_UP_TO = 16_000  # characters of several


@dataclass(eq=False)
class Batch:
    """Lessons that are asked about together, and what is left of their budget."""

    shown: list[Lesson]  # whole files or parts of one, in order
    asked: list[Lesson]  # those of them that the model is asked about
    requirements: list[Requirement] = field(default_factory=list)
    context: str = ""  # what drafter and prober both see
    characters_left: int = MAX_CHARACTERS

    @cached_property
    def ids(self) -> dict[Lesson, str]:
        """The name that each lesson which is asked about has in the prompts."""
        return {lesson: f"S{number}" for number, lesson in enumerate(self.asked, 1)}

    @property
    def checkable(self) -> list[Requirement]:
        return [requirement for requirement in self.requirements if requirement.is_checkable]

    def rules(self, requirements: Sequence[Requirement], with_neighbours: bool) -> str:
        """Return the statements behind the requirements, and perhaps the others under the same headings."""
        lessons = {requirement.lesson for requirement in requirements}
        sections = {(lesson.file, lesson.headings) for lesson in lessons} if with_neighbours else set()
        shown = [
            lesson for lesson in self.shown if lesson in lessons or (lesson.file, lesson.headings) in sections
        ]
        return prompt.statements(shown, {lesson: self.ids[lesson] for lesson in lessons})


def make_batches(to_ask: Collection[Lesson], every_lesson: Sequence[Lesson]) -> list[Batch]:
    """Split large files and pack small ones. A part with no lesson to ask about is left out."""
    asked = set(to_ask)
    packs: list[list[Lesson]] = []
    for _, in_file in itertools.groupby(every_lesson, key=lambda lesson: lesson.file):
        for part in _split_file(list(in_file)):
            if asked.isdisjoint(part):
                continue
            if packs and _size(packs[-1] + part) <= _PACK_UP_TO:
                packs[-1] += part
            else:
                packs.append(part)
    return [Batch(pack, [lesson for lesson in pack if lesson in asked]) for pack in packs]


def _split_file(lessons: list[Lesson]) -> Iterator[list[Lesson]]:
    """Yield parts of a file, cut between sections where that is possible."""
    part: list[Lesson] = []
    for piece in _undivided_pieces(lessons):
        if part and _size(part + piece) > _SPLIT_AT:
            yield part
            part = []
        part += piece
    yield part


def _undivided_pieces(lessons: list[Lesson]) -> Iterator[list[Lesson]]:
    """Yield each section, or its lessons one by one if it is too large for one batch."""
    for _, group in itertools.groupby(lessons, key=lambda lesson: lesson.headings):
        section = list(group)
        if _size(section) <= _SPLIT_AT:
            yield section
        else:
            yield from ([lesson] for lesson in section)


def _size(lessons: list[Lesson]) -> int:
    return sum(len(lesson.text) for lesson in lessons)
