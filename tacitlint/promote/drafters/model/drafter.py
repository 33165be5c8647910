"""Drafts by a model: triage, then draft and probe, then the evidence and the judge, and new drafts of what failed.

A run asks only what its answers so far allow, and keeps no state but the cache of answers. So the next run repeats it
up to the first open request, and goes on from there.
"""

from collections.abc import Mapping, Sequence

from tacitlint.core import progress
from tacitlint.llm.askers import Asker
from tacitlint.llm.request import Answer, Request
from tacitlint.promote.drafters.model import context, drafting, judging, probing, prompt, triage
from tacitlint.promote.drafters.model.batch import Batch, make_batches
from tacitlint.promote.drafters.model.matches import Matches
from tacitlint.promote.drafters.model.requirement import Requirement
from tacitlint.promote.evidence import gather
from tacitlint.promote.evidence.history import History
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.repository import Repository

_ROUNDS = 3  # of a draft and a judge; with triage and the probes, eight calls

# How a batch's characters are shared out.
_FOR_RULES_AND_SEARCHES = 22_000
_FOR_SEARCHES_AT_LEAST, _FOR_SEARCHES_AT_MOST = 3000, 11_000
_FOR_MATCHES_AT_MOST = 18_000
_FOR_LAST_JUDGE = 6000
_FOR_FILE_FOOTER = 400  # what `--requests` adds to each request


class ModelDrafter:
    def __init__(self, repository: Repository, history: History, asker: Asker) -> None:
        self._repository = repository
        self._history = history
        self._asker = asker
        self._matches = Matches(repository, history)
        self._is_complete = True

    def run(self, lessons: Sequence[Lesson], every_lesson: Sequence[Lesson]) -> list[Requirement] | None:
        """Return what the lessons ask for, with the attempts at checks; None while any request is open."""
        batches = make_batches(lessons, every_lesson)
        drafted = self._draft_and_probe(self._triage(batches))
        for round_number in range(1, _ROUNDS + 1):
            judged = self._test(drafted, round_number)
            drafted = self._draft_again(judged) if round_number < _ROUNDS else {}
        if not self._is_complete:
            return None
        return [requirement for batch in batches for requirement in batch.requirements]

    def _ask(self, requests: Mapping[Batch, Sequence[Request]]) -> dict[Batch, list[Answer]]:
        """Return the answers of each batch that has them all. The others go no further in this run."""
        answers = self._asker.ask([request for of_batch in requests.values() for request in of_batch])
        answered = {}
        for batch, of_batch in requests.items():
            batch.characters_left -= sum(request.size + _FOR_FILE_FOOTER for request in of_batch)
            if all(request.key in answers for request in of_batch):
                answered[batch] = [answers[request.key] for request in of_batch]
            else:
                self._is_complete = False
        return answered

    def _layout(self, batch: Batch) -> str:
        return context.layout(self._repository, {lesson.folder for lesson in batch.open})

    def _triage(self, batches: Sequence[Batch]) -> list[Batch]:
        """Return the batches that have something to check."""
        answered = self._ask({batch: [triage.request(batch, self._layout(batch))] for batch in batches})
        for batch, (answer,) in answered.items():
            batch.requirements = triage.read(batch, answer)
        return [batch for batch in answered if batch.checkable]

    def _draft_and_probe(self, batches: Sequence[Batch]) -> dict[Batch, list[Requirement]]:
        """Return the requirements of each batch that now have a first attempt."""
        results = context.search(self._repository, {key for batch in batches for key in _searches(batch)})
        for batch in batches:
            rules = batch.rules(batch.checkable, with_neighbours=True)
            listed = prompt.requirements(batch.checkable)
            if len(rules) + len(listed) + _FOR_SEARCHES_AT_LEAST > _FOR_RULES_AND_SEARCHES:
                rules = batch.rules(batch.checkable, with_neighbours=False)
            room = min(
                max(_FOR_RULES_AND_SEARCHES - len(rules) - len(listed), _FOR_SEARCHES_AT_LEAST),
                _FOR_SEARCHES_AT_MOST,
            )
            batch.context = prompt.join(
                prompt.section("The repository", self._layout(batch)),
                prompt.section(
                    "Searches in it", context.describe([results[key] for key in _searches(batch)], room)
                ),
                prompt.section("The rules, among their neighbours", rules),
                prompt.section("The requirements", listed),
            )
        answered = self._ask({batch: [drafting.request(batch), probing.request(batch)] for batch in batches})
        for batch, (drafts, probes) in answered.items():
            probing.read(batch, probes)
            drafting.read(batch.checkable, drafts)
        return {batch: batch.checkable for batch in answered}

    def _test(self, drafted: Mapping[Batch, Sequence[Requirement]], round_number: int) -> list[Batch]:
        """Put the latest attempts through all the evidence. Return the batches whose judge has answered."""
        standing = []
        requirements = [requirement for of_batch in drafted.values() for requirement in of_batch]
        for requirement in progress.track(requirements, len(requirements), "Testing drafts"):
            attempt = requirement.attempts[-1]
            for proposal in attempt.proposals:
                gather.test_alone(proposal, self._repository)
            probing.test(requirement, attempt)
            standing += attempt.usable
        gather.scan_tree(standing, self._repository, round_number)
        self._history.test([proposal for proposal in standing if not proposal.is_broken], has_judge=True)
        return self._judge(drafted)

    def _judge(self, drafted: Mapping[Batch, Sequence[Requirement]]) -> list[Batch]:
        matches, asked = {}, {}
        for batch, requirements in drafted.items():
            for requirement in requirements:
                enforced = [proposal for proposal in requirement.attempts[-1].usable if proposal.is_enforced]
                matches[requirement] = {proposal: self._matches.of(proposal) for proposal in enforced}
            of_batch = {requirement: list(matches[requirement].values()) for requirement in requirements}
            asked[batch] = _affordable_questions(batch, judging.questions(of_batch, _FOR_MATCHES_AT_MOST))
        requests = {
            batch: [judging.request(batch, asked[batch])] if asked[batch] else [] for batch in drafted
        }
        answered = self._ask(requests)
        for batch, answers in answered.items():
            for answer in answers:
                judging.read(asked[batch], answer)
            for requirement in drafted[batch]:
                for proposal, of_proposal in matches[requirement].items():
                    judging.test(requirement, proposal, of_proposal)
        return list(answered)

    def _draft_again(self, batches: Sequence[Batch]) -> dict[Batch, list[Requirement]]:
        """Return the requirements of each batch that now have a new attempt."""
        failed = {batch: chosen for batch in batches if (chosen := _affordable_redrafts(batch))}
        answered = self._ask({batch: [drafting.request_again(batch, failed[batch])] for batch in failed})
        for batch, (answer,) in answered.items():
            drafting.read(failed[batch], answer)
        return {batch: failed[batch] for batch in answered}


def _searches(batch: Batch) -> list[tuple[str, str]]:
    keys = [
        (requirement.lesson.folder, term) for requirement in batch.checkable for term in requirement.searches
    ]
    return list(dict.fromkeys(keys))


def _affordable_questions(batch: Batch, questions: list[judging.Question]) -> list[judging.Question]:
    while questions and judging.request(batch, questions).size + _FOR_FILE_FOOTER > batch.characters_left:
        questions.pop()
    return questions


def _affordable_redrafts(batch: Batch) -> list[Requirement]:
    """Return the requirements whose last attempt failed, as far as the budget goes: first those with no block."""
    failed = [requirement for requirement in batch.checkable if requirement.needs_redraft]
    failed.sort(
        key=lambda requirement: any(proposal.is_enforced for proposal in requirement.best_attempt.proposals)
    )
    while failed and drafting.request_again(batch, failed).size + _FOR_LAST_JUDGE > batch.characters_left:
        failed.pop()
    return failed
