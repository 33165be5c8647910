"""Draft with a model: triage the lessons, draft checks for what can block, and reminders for the rest.

The only state between runs is the cache of answers. A run stops where an answer is missing. The next run
repeats the same steps from the cache, and goes on from there.

A "requirement" is one thing that a lesson asks for, and an "attempt" is one set of checks for it. A "batch" is
the lessons that are sent together, and its "budget" is the number of characters that may still be sent for them.
"""

from collections.abc import Sequence

from tacitlint.llm.askers import Asker
from tacitlint.promote.drafters.model import layout, searching, triage
from tacitlint.promote.drafters.model.batch import Batch, make_batches
from tacitlint.promote.drafters.model.batch_asker import BatchAsker
from tacitlint.promote.drafters.model.check_drafter import CheckDrafter
from tacitlint.promote.drafters.model.reminder_drafter import ReminderDrafter
from tacitlint.promote.drafters.model.requirement import Requirement
from tacitlint.promote.evidence.history import CheckOfLesson, History
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.repository import Repository


class ModelDrafter:
    def __init__(self, repository: Repository, history: History, asker: Asker) -> None:
        self._repository = repository
        self._history = history
        self._asker = BatchAsker(asker)

    def run(
        self, lessons: Sequence[Lesson], every_lesson: Sequence[Lesson], existing: Sequence[CheckOfLesson]
    ) -> list[Requirement] | None:
        """Return the requirements of `lessons` with their attempts, or None if any request is unanswered.

        `every_lesson` is all the lessons in the same files as `lessons`. The model is shown them as context.
        The `existing` checks count towards the limit on how often reminders may fire.
        """
        batches = self._triage(make_batches(lessons, every_lesson))
        self._search(batches)
        CheckDrafter(self._repository, self._history, self._asker).run(batches)
        if self._asker.is_complete:  # only now is it known which requirements are left without a check
            ReminderDrafter(self._repository, self._history, self._asker).run(batches, existing)
        if not self._asker.is_complete:
            return None
        return [requirement for batch in batches for requirement in batch.with_reminders]

    def _triage(self, batches: Sequence[Batch]) -> list[Batch]:
        """Have the model list each batch's requirements. Return the batches that were answered."""
        for batch in batches:
            batch.layout = layout.describe(self._repository, {lesson.folder for lesson in batch.asked})
        answered = self._asker.ask({batch: [triage.request(batch)] for batch in batches})
        for batch, (answer,) in answered.items():
            batch.requirements = triage.read_answer(batch, answer)
        return list(answered)

    def _search(self, batches: Sequence[Batch]) -> None:
        """Run the searches that triage named, in one pass over the files, and give the batches the results."""
        searches = {
            search
            for batch in batches
            for requirement in batch.requirements
            for search in requirement.searches
        }
        results = searching.run(self._repository, searches)
        for batch in batches:
            batch.search_results = results
