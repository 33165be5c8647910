"""Draft reminders for the requirements that have no check, test them, and redraft those that failed.

A reminder is a check that blocks nothing: when it fires, the agent is told the rule. Two limits apply. A batch may
send only so many characters to the model. And all reminders together have a budget for how often they may fire on
recent commits: see `frequency.keep_to_budget`.
"""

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
        """Draft and test reminders, and store them in each batch's `reminders`.

        `existing` are the checks that the project already has. The reminders among them use the budget first.
        """
        for batch in batches:
            batch.reminders = [requirement.as_reminder() for requirement in batch.needing_reminders]
            batch.characters_left += CHARACTERS_FOR_REMINDERS
        wanted = {batch: batch.reminders for batch in batches if batch.reminders}
        self._draft_and_test(wanted, requests={batch: [reminding.request(batch)] for batch in wanted})
        # The budget covers the reminders of all batches, so it cannot be applied while an answer is missing.
        if not self._asker.is_complete:
            return
        self._keep_to_budget(batches, existing)

        failed = {batch: redrafts for batch in wanted if (redrafts := _affordable_redrafts(batch))}
        second_requests = {batch: [reminding.request_again(failed[batch])] for batch in failed}
        self._draft_and_test(failed, second_requests)
        self._keep_to_budget(batches, existing)

    def _draft_and_test(
        self, wanted: Mapping[Batch, list[Requirement]], requests: Mapping[Batch, Sequence[Request]]
    ) -> None:
        """Send each batch's one request, add the answer's drafts to the `wanted` requirements, and test the drafts."""
        proposals = []
        for batch, (answer,) in self._asker.ask(requests).items():
            drafting.read_answer(wanted[batch], answer)
            for requirement in wanted[batch]:
                proposals += requirement.last_attempt.proposals
        for proposal in progress.track(proposals, len(proposals), "Testing reminders"):
            gather.record_static_evidence(proposal, self._repository)
        frequency.test([proposal for proposal in proposals if not proposal.is_broken], self._history)

    def _keep_to_budget(self, batches: Sequence[Batch], existing: Sequence[CheckOfLesson]) -> None:
        """Reject the most frequent reminders, until the rest together fit the budget.

        A check that was drafted to block becomes a reminder if it proves too broad. So this looks at the
        proposals of all requirements, and not only at the proposals that were drafted as reminders.
        """
        requirements = [requirement for batch in batches for requirement in batch.with_reminders]
        proposals = [proposal for requirement in requirements for proposal in requirement.usable]
        frequency.keep_to_budget(proposals, existing, self._history)


def _affordable_redrafts(batch: Batch) -> list[Requirement]:
    """Return the failed reminders to draft again, as many as fit in the characters that the batch may still send."""
    failed = [requirement for requirement in batch.reminders if requirement.needs_redraft]
    while failed and cost(reminding.request_again(failed)) > batch.characters_left:
        failed.pop()
    return failed
