"""Draft reminders for the requirements that have no check, test them, and redraft those that failed."""

from collections.abc import Mapping, Sequence

from tacitlint.core import progress
from tacitlint.llm.request import Request
from tacitlint.promote.drafters.model import drafting, reminding
from tacitlint.promote.drafters.model.batch import CHARACTERS_FOR_REMINDERS, Batch
from tacitlint.promote.drafters.model.batch_asker import BatchAsker, cost
from tacitlint.promote.drafters.model.requirement import Requirement
from tacitlint.promote.evidence import frequency, gather
from tacitlint.promote.evidence.history import CheckOfLesson, History
from tacitlint.promote.repository import Repository


class ReminderDrafter:
    def __init__(self, repository: Repository, history: History, asker: BatchAsker) -> None:
        self._repository = repository
        self._history = history
        self._asker = asker

    def run(self, batches: Sequence[Batch], existing: Sequence[CheckOfLesson]) -> None:
        """Fill in each batch's `reminders`. The `existing` checks count towards the budget of reminders."""
        for batch in batches:
            batch.reminders = [requirement.as_reminder() for requirement in batch.needing_reminders]
            batch.characters_left += CHARACTERS_FOR_REMINDERS
        wanted = {batch: batch.reminders for batch in batches if batch.reminders}
        self._attempt(wanted, requests={batch: [reminding.request(batch)] for batch in wanted})
        if not self._asker.is_complete:  # all reminders share one budget, so each must have its first attempt
            return
        self._keep_to_budget(batches, existing)
        failed = {batch: redrafts for batch in wanted if (redrafts := _affordable_redrafts(batch))}
        self._attempt(failed, requests={batch: [reminding.request_again(failed[batch])] for batch in failed})
        self._keep_to_budget(batches, existing)

    def _attempt(
        self, wanted: Mapping[Batch, list[Requirement]], requests: Mapping[Batch, Sequence[Request]]
    ) -> None:
        """Send each batch's request, and test the attempts that its answer gives the `wanted` requirements."""
        proposals = []
        for batch, (answer,) in self._asker.ask(requests).items():
            drafting.read_answer(wanted[batch], answer)
            for requirement in wanted[batch]:
                proposals += requirement.last_attempt.proposals
        for proposal in progress.track(proposals, len(proposals), "Testing reminders"):
            gather.record_static_evidence(proposal, self._repository)
        frequency.test([proposal for proposal in proposals if not proposal.is_broken], self._history)

    def _keep_to_budget(self, batches: Sequence[Batch], existing: Sequence[CheckOfLesson]) -> None:
        """Reject the reminders that exceed the shared budget. A check that was too broad to block is one too."""
        requirements = [requirement for batch in batches for requirement in batch.with_reminders]
        proposals = [proposal for requirement in requirements for proposal in requirement.usable]
        frequency.keep_to_budget(proposals, existing, self._history)


def _affordable_redrafts(batch: Batch) -> list[Requirement]:
    """Return the reminders to draft again, as many as the batch's budget allows."""
    failed = [requirement for requirement in batch.reminders if requirement.needs_redraft]
    while failed and cost(reminding.request_again(failed)) > batch.characters_left:
        failed.pop()
    return failed
