"""Group lessons into batches. The lessons of a batch are sent to the model together."""

import itertools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from tacitlint.promote.drafters.model import prompt
from tacitlint.promote.drafters.model.requirement import Requirement
from tacitlint.promote.drafters.model.searching import Search, SearchResult
from tacitlint.promote.lesson import Lesson

MAX_CALLS = 8  # for one batch: triage, probe, and two each of draft, judge and remind
# How many characters may be sent for one batch. Reminders have a separate budget, so that they cannot use up
# what is needed to test the checks.
CHARACTERS_FOR_CHECKS = 150_000
CHARACTERS_FOR_REMINDERS = 70_000
MAX_CHARACTERS = CHARACTERS_FOR_CHECKS + CHARACTERS_FOR_REMINDERS

_SPLIT_AT = 24_000  # a file with more characters than this is split
_PACK_UP_TO = 16_000  # small files share a batch, up to this many characters


@dataclass(eq=False)
class Batch:
    """Lessons that are asked about together, and how many characters may still be sent for them."""

    shown: list[Lesson]  # whole files or parts of one, in order
    asked: list[Lesson]  # the lessons in `shown` that the model is asked about
    layout: str = ""  # a listing of the repository's folders, in more depth where the lessons apply
    requirements: list[Requirement] = field(default_factory=list)
    # Copies of the requirements that need a reminder.
    reminders: list[Requirement] = field(default_factory=list)
    search_results: dict[Search, SearchResult] = field(default_factory=dict)
    context: str = ""  # the text that the draft and probe prompts share
    characters_left: int = CHARACTERS_FOR_CHECKS

    @cached_property
    def ids(self) -> dict[Lesson, str]:
        """The id that each lesson in `asked` has in the prompts: "S1", "S2" and so on."""
        return {lesson: f"S{number}" for number, lesson in enumerate(self.asked, 1)}

    @property
    def checkable(self) -> list[Requirement]:
        return [requirement for requirement in self.requirements if requirement.is_checkable]

    @property
    def with_reminders(self) -> list[Requirement]:
        """Its requirements, followed by the reminders that were drafted for some of them."""
        return self.requirements + self.reminders

    @property
    def needing_reminders(self) -> list[Requirement]:
        return [requirement for requirement in self.requirements if requirement.needs_reminder]

    def results_for(self, requirements: Sequence[Requirement]) -> list[SearchResult]:
        """Return the results of the requirements' searches. A search that several of them share is listed once."""
        searches = dict.fromkeys(search for requirement in requirements for search in requirement.searches)
        return [self.search_results[search] for search in searches]

    def rules(self, requirements: Sequence[Requirement], with_neighbours: bool) -> str:
        """Return the requirements' lessons as prompt text.

        `with_neighbours` adds the other lessons that stand under the same headings.
        """
        lessons = {requirement.lesson for requirement in requirements}
        if with_neighbours:
            sections = {(lesson.file, lesson.headings) for lesson in lessons}
            shown = [lesson for lesson in self.shown if (lesson.file, lesson.headings) in sections]
        else:
            shown = [lesson for lesson in self.shown if lesson in lessons]
        # The neighbours get no id, which tells the model that they are only context.
        return prompt.statements(shown, ids={lesson: self.ids[lesson] for lesson in lessons})


def make_batches(to_ask: Collection[Lesson], every_lesson: Sequence[Lesson]) -> list[Batch]:
    """Group lessons into batches, splitting large files and combining small ones.

    `every_lesson` is in the order of the files. It supplies the context that is shown around the lessons in
    `to_ask`. A file or part with no lesson in `to_ask` is left out.
    """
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
    return [Batch(shown=pack, asked=[lesson for lesson in pack if lesson in asked]) for pack in packs]


def _split_file(lessons: list[Lesson]) -> Iterator[list[Lesson]]:
    """Split a file's lessons into parts of up to `_SPLIT_AT` characters, between sections where possible."""
    part: list[Lesson] = []
    for piece in _undivided_pieces(lessons):
        if part and _size(part + piece) > _SPLIT_AT:
            yield part
            part = []
        part += piece
    yield part


def _undivided_pieces(lessons: list[Lesson]) -> Iterator[list[Lesson]]:
    """Yield each section (the lessons under one heading), or its lessons one by one if it is too large for a batch."""
    for _, group in itertools.groupby(lessons, key=lambda lesson: lesson.headings):
        section = list(group)
        if _size(section) <= _SPLIT_AT:
            yield section
        else:
            yield from ([lesson] for lesson in section)


def _size(lessons: list[Lesson]) -> int:
    return sum(len(lesson.text) for lesson in lessons)
