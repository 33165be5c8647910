"""The one pipeline behind `sync` and `promote`: draft, then test against the evidence. It writes nothing."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from tacitlint.core import progress
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.lint.check import Check
from tacitlint.llm.askers import Asker
from tacitlint.promote.draft import Decline, Draft
from tacitlint.promote.drafters import check_block, infer_fix
from tacitlint.promote.drafters.examples import drafter as examples
from tacitlint.promote.drafters.grep import drafter as grep
from tacitlint.promote.drafters.model.drafter import ModelDrafter
from tacitlint.promote.drafters.model.requirement import GENERAL, Requirement
from tacitlint.promote.drafters.wording import drafter as wording
from tacitlint.promote.evidence import gather, lesson_examples
from tacitlint.promote.evidence.history import History
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.proposal import Proposal
from tacitlint.promote.repository import Repository
from tacitlint.rules.lock import Outcome
from tacitlint.rules.wording import is_description, qualifies_following, qualifies_previous

# Yields readings of a lesson, the likeliest first. Each is one or more checks.
Drafter = Callable[[Lesson, Repository], Iterator[list[Draft]]]

_EXPLICIT: list[Drafter] = [check_block.drafts, grep.drafts]
_OFFLINE: list[Drafter] = [wording.drafts, examples.drafts]


@dataclass
class Result:
    lesson: Lesson
    outcome: Outcome
    reason: str  # how the checks were made, or why there are none
    proposals: list[Proposal] = field(default_factory=list)
    by_model: bool = False
    is_unanswered: bool = False  # a model was wanted, and has not answered yet
    is_failed: bool = False  # the lesson spells out a check, and that check is wrong
    is_botched: bool = False  # the model tried, and none of its drafts was even usable


class Pipeline:
    """With an asker, a model reads whatever a lesson does not spell out. Without, the offline drafters do."""

    def __init__(self, project: Project, asker: Asker | None) -> None:
        self._repository = Repository(project)
        self._history = History(self._repository)
        self._asker = asker

    @property
    def notices(self) -> list[str]:
        """What the evidence could not look at."""
        return self._history.problems

    def run(
        self,
        lessons: Sequence[Lesson],
        every_lesson: Sequence[Lesson],
        standing: Sequence[tuple[Check, Lesson]] = (),
    ) -> list[Result]:
        """Return a result for each lesson.

        `every_lesson` has them among their neighbours, for a model to read. `standing` are the errors that earlier
        runs drafted, which share the budget of stopped commits with the new ones.
        """
        tracked = progress.track(lessons, len(lessons), "Reading lessons")
        qualified = _qualified_by_neighbours(every_lesson)
        results = {lesson: self._without_model(lesson, lesson not in qualified) for lesson in tracked}
        offline = [proposal for result in results.values() for proposal in result.proposals]
        gather.scan_tree(offline, self._repository)
        self._history.test(offline, has_judge=False)
        for result in results.values():
            if broken := [proposal for proposal in result.proposals if proposal.is_broken]:
                results[result.lesson] = Result(result.lesson, Outcome.PENDING, _fault(broken[0]))
        if self._asker:
            left = [
                lesson for lesson, result in results.items() if not (result.proposals or result.is_failed)
            ]
            results |= self._with_model(self._asker, left, every_lesson)
        proposals = [proposal for result in results.values() for proposal in result.proposals]
        if any(proposal.replay.stopped_since_rule for proposal in proposals):
            self._history.keep_to_budget(proposals, self._history.replay(standing))
        return [results[lesson] for lesson in lessons]

    def _without_model(self, lesson: Lesson, stands_alone: bool) -> Result:
        reasons = []
        for drafter in _EXPLICIT + _OFFLINE if stands_alone and not self._asker else _EXPLICIT:
            try:
                for drafts in drafter(lesson, self._repository):
                    result = self._try(lesson, drafts)
                    if result.proposals or result.is_failed:
                        return result
                    reasons.append(result.reason)
            except Decline as decline:
                if decline.is_final:
                    return Result(lesson, Outcome.PENDING, str(decline))
                reasons.append(str(decline))
            except UserError as error:
                if drafter in _EXPLICIT:
                    return Result(lesson, Outcome.PENDING, str(error), is_failed=True)
                reasons.append(str(error))
        if not lesson.is_counted and is_description(lesson.text, lesson.titles):
            return Result(lesson, Outcome.DESCRIPTION, "it gives no instruction")
        return Result(lesson, Outcome.PENDING, reasons[0] if reasons else "its wording takes a model to read")

    def _try(self, lesson: Lesson, drafts: list[Draft]) -> Result:
        """Return the checks of one offline reading, if none has a fault."""
        proposals = [self._tested(draft, lesson) for draft in drafts]
        origin, is_explicit = drafts[0].origin, drafts[0].is_explicit
        for proposal in proposals:
            if proposal.faults:
                return Result(lesson, Outcome.PENDING, _fault(proposal), is_failed=is_explicit)
        if not is_explicit and lesson_examples.missed_by(proposals):
            return Result(lesson, Outcome.PENDING, f"the check from {origin} misses the lesson's bad example")
        return Result(lesson, Outcome.CHECK, origin, [self._with_fix(proposal) for proposal in proposals])

    def _tested(self, draft: Draft, lesson: Lesson) -> Proposal:
        try:
            proposal = Proposal.of(draft, lesson)
        except UserError as error:
            raise UserError(f"the check from {draft.origin} is not valid: {error}") from error
        gather.test_alone(proposal, self._repository)
        return proposal

    def _with_fix(self, proposal: Proposal) -> Proposal:
        """Return the proposal with a `fix`, if its lesson gives a drop-in replacement that passes the examples."""
        draft, kind = proposal.draft, proposal.check.kind
        fix = (
            None if draft.origin == check_block.ORIGIN else infer_fix.of(proposal.check, proposal.lesson.text)
        )
        if fix is None:
            return proposal
        with_fix = draft._replace(table=draft.table | {kind: draft.table[kind] | {"fix": fix}})
        fixing = self._tested(with_fix, proposal.lesson)
        return proposal if fixing.faults else fixing

    def _with_model(
        self, asker: Asker, lessons: list[Lesson], every_lesson: Sequence[Lesson]
    ) -> dict[Lesson, Result]:
        requirements = ModelDrafter(self._repository, self._history, asker).run(lessons, every_lesson)
        if requirements is None:
            reason = asker.problems[0] if asker.problems else "it waits for a model's answers"
            return {lesson: Result(lesson, Outcome.PENDING, reason, is_unanswered=True) for lesson in lessons}
        by_lesson: dict[Lesson, list[Requirement]] = {lesson: [] for lesson in lessons}
        for requirement in requirements:
            by_lesson[requirement.lesson].append(requirement)
        return {lesson: _models_result(lesson, of_lesson) for lesson, of_lesson in by_lesson.items()}


def _qualified_by_neighbours(lessons: Sequence[Lesson]) -> set[Lesson]:
    """Return the lessons whose scope or exception stands in another statement, which only a model can read."""
    qualified = {
        lesson for lesson, following in itertools.pairwise(lessons) if qualifies_previous(following.text)
    }
    for index, qualifier in enumerate(lessons):
        if qualifies_following(qualifier.text):
            section = (qualifier.file, qualifier.headings)
            depth = len(qualifier.headings)
            qualified.update(
                lesson for lesson in lessons[index + 1 :] if (lesson.file, lesson.headings[:depth]) == section
            )
    return qualified


def _fault(proposal: Proposal) -> str:
    return f"the check from {proposal.draft.origin} {proposal.faults[0]}"


def _models_result(lesson: Lesson, requirements: list[Requirement]) -> Result:
    attempts = [requirement.best_attempt for requirement in requirements if requirement.attempts]
    if proposals := [proposal for attempt in attempts for proposal in attempt.usable]:
        return Result(lesson, Outcome.CHECK, proposals[0].draft.origin, proposals, by_model=True)
    if not requirements:
        return Result(lesson, Outcome.DESCRIPTION, "it gives no instruction", by_model=True)
    if all(requirement.category == GENERAL for requirement in requirements):
        return Result(
            lesson, Outcome.GENERAL, "it takes judgement, and nothing marks its moment", by_model=True
        )
    reasons = [_fault(proposal) for attempt in attempts for proposal in attempt.proposals]
    reasons += [
        f"the check from a model is not valid: {error}" for attempt in attempts for error in attempt.errors
    ]
    if reasons:
        return Result(lesson, Outcome.REMINDER, reasons[0], by_model=True, is_botched=True)
    reasons = [attempt.reason for attempt in attempts] + [requirement.reason for requirement in requirements]
    return Result(lesson, Outcome.REMINDER, next(filter(None, reasons), "it takes judgement"), by_model=True)
