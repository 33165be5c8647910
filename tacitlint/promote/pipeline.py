"""The one pipeline behind `sync` and `promote`: draft, then test against the evidence. It writes nothing.

A lesson "spells out" its check if it holds one as a block of TOML, or a grep that finds the mistake.
A "mined" lesson is one that tacitlint proposed, from sessions, reviews or history. It has "mined wording" until a
person rewords it.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from tacitlint.core import progress
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.lint.check import Check
from tacitlint.llm.askers import Asker
from tacitlint.promote.draft import TAKES_A_MODEL, Decline, Draft
from tacitlint.promote.drafters import check_block, infer_fix, mined_block, pattern_field
from tacitlint.promote.drafters.examples import drafter as examples_drafter
from tacitlint.promote.drafters.grep import drafter as grep_drafter
from tacitlint.promote.drafters.model.drafter import ModelDrafter
from tacitlint.promote.drafters.model.requirement import Requirement
from tacitlint.promote.drafters.wording import drafter as wording_drafter
from tacitlint.promote.evidence import gather, lesson_examples
from tacitlint.promote.evidence.history import CheckOfLesson, History
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.proposal import Proposal
from tacitlint.promote.repository import Repository
from tacitlint.rules.lock import Outcome
from tacitlint.rules.wording import qualifies_following, qualifies_previous

# A drafter yields readings of a lesson, the likeliest first. A reading is one interpretation of the lesson,
# as a list of one or more drafts.
Drafter = Callable[[Lesson, Repository], Iterator[list[Draft]]]

# For lessons in which a person has spelt out the check.
_EXPLICIT: list[Drafter] = [check_block.drafts, grep_drafter.drafts]
# For the others, if no model is at hand. If a person has reworded a mined lesson, their words come first.
_GUESSING: list[Drafter] = [
    pattern_field.drafts,
    wording_drafter.drafts,
    mined_block.drafts,
    examples_drafter.drafts,
]
# For lessons whose words no person has chosen. Nothing is guessed from those.
_FOR_MINED_WORDING: list[Drafter] = [check_block.drafts, mined_block.drafts]

NO_INSTRUCTION = "it gives no instruction"
_NOT_GUESSED = "nothing is guessed from mined wording until you reword it"


@dataclass
class Result:
    """What became of one lesson."""

    lesson: Lesson
    outcome: Outcome
    reason: str  # how the checks were made, or why there are none
    proposals: list[Proposal] = field(default_factory=list)
    by_model: bool = False
    is_unanswered: bool = False  # a model was wanted, and has not answered yet
    is_failed: bool = False  # the lesson spells out a check, and that check is wrong
    has_no_usable_draft: bool = False  # all the model's checks failed; `proposals` may still hold a reminder

    @property
    def is_written_by_person(self) -> bool:
        """True if the lesson spells out its check, even a faulty one, so that no model has to read it."""
        return self.is_failed or any(proposal.draft.is_written_by_person for proposal in self.proposals)

    @property
    def is_open_to_model(self) -> bool:
        """True if the lesson has no check yet, and does not spell out a faulty one."""
        return not self.proposals and not self.is_failed


class Pipeline:
    """Drafts checks from lessons and tests them.

    A lesson that does not spell out its check goes to a model if there is an `asker`, and otherwise to the
    drafters that guess from its wording and examples. A mined lesson gets the check in its `mined` block. If it
    has none that passes, only a model may draft one.
    """

    def __init__(self, project: Project, asker: Asker | None) -> None:
        self._repository = Repository(project)
        self._history = History(self._repository)
        self._asker = asker

    @property
    def notices(self) -> list[str]:
        """Messages about what could not be checked when the recent commits were replayed."""
        return self._history.problems

    def run(
        self,
        lessons: Sequence[Lesson],
        every_lesson: Sequence[Lesson],
        existing_checks: Sequence[CheckOfLesson] = (),
    ) -> list[Result]:
        """Return a result for each of `lessons`.

        `every_lesson` holds `lessons` and the statements around them, in order, as context.
        `existing_checks` are from earlier runs. Together with the new checks, they must keep within two limits:
        how many recent commits all errors would have stopped, and how many all reminders would have fired on.
        A new error that exceeds its limit becomes a warning, and a new reminder that does is dropped.
        """
        results = self._without_model(lessons, every_lesson)
        if self._asker:
            for_model = [lesson for lesson, result in results.items() if result.is_open_to_model]
            results |= self._with_model(self._asker, for_model, every_lesson, existing_checks)
        proposals = _all_proposals(results)
        # If no new check stops a commit, none can exceed the limit, and the existing ones need no replay.
        if any(proposal.replay.stopped_since_rule for proposal in proposals):
            self._history.keep_to_budget(proposals, existing_checks)
        return [results[lesson] for lesson in lessons]

    def _without_model(
        self, lessons: Sequence[Lesson], every_lesson: Sequence[Lesson]
    ) -> dict[Lesson, Result]:
        """Return a result for each lesson, using only the drafters that need no model.

        Checks are guessed from a lesson's wording only if there is no model to ask, the wording is not mined,
        and no neighbouring statement qualifies the lesson.
        """
        depend_on_neighbours = _qualified_by_neighbours(every_lesson)
        results = {}
        for lesson in progress.track(lessons, len(lessons), "Reading lessons"):
            if mined_block.has_mined_wording(lesson.text):
                drafters = _FOR_MINED_WORDING
            elif self._asker is None and lesson not in depend_on_neighbours:
                drafters = _EXPLICIT + _GUESSING
            else:
                drafters = _EXPLICIT
            results[lesson] = self._draft(lesson, drafters)
        proposals = _all_proposals(results)
        gather.record_tree_findings(proposals, self._repository)
        self._history.record_replays(proposals, model_will_review=False)
        # The scan of the tree marks a check as broken if it runs out of time. Its lesson then gets no check at all.
        for lesson, result in results.items():
            if broken := [proposal for proposal in result.proposals if proposal.is_broken]:
                results[lesson] = Result(lesson, Outcome.PENDING, broken[0].describe_first_flaw())
        return results

    def _draft(self, lesson: Lesson, drafters: list[Drafter]) -> Result:
        """Try the drafters in order, and return the result of the first reading of the lesson that passes its tests.

        A reading is one interpretation, as a list of drafts. If none passes, the result says why.
        If a check that the lesson spells out is faulty, that is the result: no other check is guessed for it.
        """
        reasons = []
        for drafter in drafters:
            try:
                for drafts in drafter(lesson, self._repository):
                    result = self._test_reading(lesson, drafts)
                    if result.proposals or result.is_failed:
                        return result
                    reasons.append(result.reason)
            except Decline as decline:
                if decline.is_final:  # the other drafters would misread the lesson
                    return Result(lesson, Outcome.PENDING, str(decline))
                reasons.append(str(decline))
            except UserError as error:
                if drafter in _EXPLICIT:
                    return Result(lesson, Outcome.PENDING, str(error), is_failed=True)
                reasons.append(str(error))
        if lesson.is_description:
            return Result(lesson, Outcome.DESCRIPTION, NO_INSTRUCTION)
        if mined_block.has_mined_wording(lesson.text):
            reasons.append(_NOT_GUESSED)
        return Result(lesson, Outcome.PENDING, reasons[0] if reasons else TAKES_A_MODEL)

    def _test_reading(self, lesson: Lesson, drafts: list[Draft]) -> Result:
        """Test the drafts of one reading made without a model. Return their proposals only if none has a flaw.

        Guessed checks must also, between them, catch the lesson's bad example. Each gets a `fix` if one is safe.
        """
        proposals = [self._propose(draft, lesson) for draft in drafts]
        # These are the same for all drafts of a reading.
        origin = drafts[0].origin
        is_written_by_person = drafts[0].is_written_by_person
        for proposal in proposals:
            if proposal.flaws:
                return Result(
                    lesson, Outcome.PENDING, proposal.describe_first_flaw(), is_failed=is_written_by_person
                )
        if not is_written_by_person and lesson_examples.missed_by(proposals):
            return Result(lesson, Outcome.PENDING, f"the check from {origin} misses the lesson's bad example")
        with_fixes = [self._with_fix(proposal) for proposal in proposals]
        return Result(lesson, outcome_of(with_fixes), reason=origin, proposals=with_fixes)

    def _propose(self, draft: Draft, lesson: Lesson) -> Proposal:
        """Compile a draft, and run the tests that need neither the tree nor the history.

        Raise a UserError if the draft is not a valid check.
        """
        try:
            proposal = Proposal.of(draft, lesson)
        except UserError as error:
            raise UserError(f"the check from {draft.origin} is not valid: {error}") from error
        gather.record_static_evidence(proposal, self._repository)
        return proposal

    def _with_fix(self, proposal: Proposal) -> Proposal:
        """Return the proposal with a `fix`, if its lesson gives a drop-in replacement that passes the examples."""
        draft, kind = proposal.draft, proposal.check.kind
        # If the lesson holds the whole check as TOML, its author would have written any `fix` they wanted.
        if draft.origin == check_block.ORIGIN:
            return proposal
        fix = infer_fix.for_proposal(proposal)
        if fix is None:  # the lesson names no replacement that is safe to apply unseen
            return proposal
        kind_table = draft.table[kind] | {"fix": fix}  # `fix` is a key of the kind's table, such as `[grep]`
        table = draft.table | {kind: kind_table}
        with_fix = self._propose(draft._replace(table=table), proposal.lesson)
        if with_fix.flaws or not infer_fix.gives_good_examples(with_fix):
            return proposal
        return with_fix

    def _with_model(
        self,
        asker: Asker,
        lessons: list[Lesson],
        every_lesson: Sequence[Lesson],
        existing: Sequence[CheckOfLesson],
    ) -> dict[Lesson, Result]:
        """Have a model split each lesson into requirements (the things that the lesson asks for), and draft checks.

        Return a result for each lesson. If any request has no answer yet, every result is marked as unanswered.
        """
        requirements = ModelDrafter(self._repository, self._history, asker).run(
            lessons, every_lesson, existing
        )
        if requirements is None:  # some request has no answer yet
            reason = asker.problems[0] if asker.problems else "it waits for a model's answers"
            return {lesson: Result(lesson, Outcome.PENDING, reason, is_unanswered=True) for lesson in lessons}
        by_lesson: dict[Lesson, list[Requirement]] = {lesson: [] for lesson in lessons}
        for requirement in requirements:
            by_lesson[requirement.lesson].append(requirement)
            if mined_block.has_mined_wording(requirement.lesson.text):
                _let_only_warn(requirement.usable)
        return {lesson: _result_from_model(lesson, by_lesson[lesson]) for lesson in lessons}


def _let_only_warn(proposals: Sequence[Proposal]) -> None:
    """Turn the enforced checks that a model drafted from mined wording into warnings, by adding a doubt to each.

    No person has stated the rule, so its wording may lack exceptions. Replaying the history cannot reveal the
    exceptions either, since no commit was made while the rule was in force.
    """
    for proposal in proposals:
        if proposal.is_enforced:
            proposal.doubts.append(
                "is from a mined wording, which may lack exceptions. To block, raise `severity`"
            )


def _all_proposals(results: dict[Lesson, Result]) -> list[Proposal]:
    return [proposal for result in results.values() for proposal in result.proposals]


def _qualified_by_neighbours(lessons: Sequence[Lesson]) -> set[Lesson]:
    """Return the lessons whose scope or exception is in another statement. Only a model can combine the two.

    These are a lesson that is followed by a statement such as "Except in tests", and the rest of a section
    after a statement such as "These apply only to the API".
    """
    qualified = {
        lesson
        for lesson, following in itertools.pairwise(lessons)
        if lesson.file == following.file and qualifies_previous(following.text)
    }
    for index, qualifier in enumerate(lessons):
        if qualifies_following(qualifier.text):
            qualified.update(
                lesson for lesson in lessons[index + 1 :] if _is_in_section_of(lesson, qualifier)
            )
    return qualified


def _is_in_section_of(lesson: Lesson, other: Lesson) -> bool:
    """True if `lesson` is in the same section as `other`, or in a subsection of it."""
    return lesson.file == other.file and lesson.headings[: len(other.headings)] == other.headings


def outcome_of(checks: Sequence[Proposal | Check]) -> Outcome:
    """Return the outcome of a lesson that has these checks, of which there is at least one."""
    return Outcome.REMINDER if all(check.severity.reminds for check in checks) else Outcome.CHECK


def _result_from_model(lesson: Lesson, requirements: list[Requirement]) -> Result:
    """Combine what the model made of each requirement (each thing that the lesson asks for) into one result."""
    if not requirements:  # the model took the statement for a description
        return Result(lesson, Outcome.DESCRIPTION, NO_INSTRUCTION, by_model=True)
    usable = [proposal for requirement in requirements for proposal in requirement.usable]
    checkable = [requirement for requirement in requirements if requirement.is_checkable]
    has_failed_draft = any(requirement.best_attempt.has_failed for requirement in checkable)
    has_usable_draft = any(requirement.usable for requirement in checkable)
    has_no_usable_draft = has_failed_draft and not has_usable_draft
    if usable:
        outcome, reason = outcome_of(usable), usable[0].draft.origin
    else:
        outcome, reason = Outcome.GENERAL, _why_nothing_is_usable(requirements)
    return Result(lesson, outcome, reason, usable, by_model=True, has_no_usable_draft=has_no_usable_draft)


def _why_nothing_is_usable(requirements: list[Requirement]) -> str:
    """Return why the model's attempts gave no usable check.

    That is the first flaw or error in a drafted check, or else the model's reason for writing no check, or else
    a stock phrase. Each requirement's attempts are searched from the latest to the earliest.
    """
    failures, reasons = [], []
    attempts = [attempt for requirement in requirements for attempt in reversed(requirement.attempts)]
    for attempt in attempts:
        failures += [proposal.describe_first_flaw() for proposal in attempt.proposals if proposal.flaws]
        failures += [f"the check from a model is not valid: {error}" for error in attempt.errors]
        reasons.append(attempt.reason)
    return next(filter(None, failures + reasons), "it takes judgement, and nothing marks its moment")
