"""Draft checks for the requirements that can block: draft and probe, test and judge, and redraft what failed.

A "probe" is a test case that the model writes without seeing the checks. The "judge" is the model, when asked
whether a check's real matches break the rule. An "attempt" is one set of drafted checks, or "proposals", for a
requirement.
"""

from collections.abc import Sequence

from tacitlint.core import progress
from tacitlint.llm.request import Request
from tacitlint.promote.drafters.model import drafting, judging, probing, prompt, searching
from tacitlint.promote.drafters.model.batch import Batch
from tacitlint.promote.drafters.model.batch_asker import BatchAsker, cost
from tacitlint.promote.drafters.model.matches import Match, MatchFinder
from tacitlint.promote.drafters.model.requirement import Requirement
from tacitlint.promote.evidence import gather
from tacitlint.promote.evidence.history import History
from tacitlint.promote.proposal import Proposal
from tacitlint.promote.repository import Repository

# How a batch's characters are shared out.
_FOR_RULES_AND_SEARCHES = 22_000
_FOR_SEARCHES_AT_LEAST, _FOR_SEARCHES_AT_MOST = 3000, 11_000
_FOR_MATCHES_AT_MOST = 18_000
_FOR_LAST_JUDGE = 6000

# For each batch, the requirements whose latest attempt has yet to be tested.
_Drafted = dict[Batch, list[Requirement]]


class CheckDrafter:
    def __init__(self, repository: Repository, history: History, asker: BatchAsker) -> None:
        self._repository = repository
        self._history = history
        self._asker = asker
        self._match_finder = MatchFinder(repository, history)

    def run(self, batches: Sequence[Batch]) -> None:
        """Give each checkable requirement probes and an attempt, and a second attempt if the first fails."""
        drafted = self._draft_and_probe([batch for batch in batches if batch.checkable])
        self._test(drafted, round_number=1)
        redrafted = self._draft_again(self._judge(drafted))
        self._test(redrafted, round_number=2)
        self._judge(redrafted)

    def _draft_and_probe(self, batches: Sequence[Batch]) -> _Drafted:
        """Give each checkable requirement probes and a first attempt. Return those of the answered batches."""
        for batch in batches:
            batch.context = _context(batch)
        answered = self._asker.ask(
            {batch: [drafting.request(batch, self._repository), probing.request(batch)] for batch in batches}
        )
        for batch, (drafts, probes) in answered.items():
            # The probes are read first, because their answer may take a requirement out of `batch.checkable`.
            probing.read_answer(batch, probes)
            drafting.read_answer(batch.checkable, drafts)
        return {batch: batch.checkable for batch in answered}

    def _test(self, drafted: _Drafted, round_number: int) -> None:
        """Test the last attempts on examples, probes, the working tree and the recent commits.

        Each test records its outcome in the proposals. `round_number` names the cache for the scan of the
        working tree, so that the two rounds are cached separately.
        """
        requirements = [requirement for in_batch in drafted.values() for requirement in in_batch]
        usable = []
        for requirement in progress.track(requirements, len(requirements), "Testing drafts"):
            attempt = requirement.last_attempt
            for proposal in attempt.proposals:
                gather.record_static_evidence(proposal, self._repository)
            probing.test_attempt(requirement, attempt)
            usable += attempt.usable
        gather.record_tree_findings(usable, self._repository, round_number)
        # A check that ran out of time on the working tree is now broken.
        still_usable = [proposal for proposal in usable if not proposal.is_broken]
        # With `model_will_review`, a few stopped commits do not count against a check, since `_judge` reviews them.
        self._history.record_replays(still_usable, model_will_review=True)

    def _judge(self, drafted: _Drafted) -> list[Batch]:
        """Have the matches of the last attempts judged, and record the rulings in their proposals.

        Return the batches that can go on: those whose request was answered, or that had nothing to ask.
        """
        matches: dict[Proposal, list[Match]] = {}
        questions: dict[Batch, list[judging.Question]] = {}
        requests: dict[Batch, list[Request]] = {}
        for batch, requirements in drafted.items():
            matches |= self._sample_matches(requirements)
            wanted = judging.choose_questions(requirements, matches, _FOR_MATCHES_AT_MOST)
            questions[batch] = _affordable_questions(batch, wanted)
            requests[batch] = [judging.request(batch, questions[batch])] if questions[batch] else []

        answered = self._asker.ask(requests)
        for batch, answers in answered.items():
            if answers:  # a batch with no questions sent no request
                judging.read_answer(questions[batch], answers[0])
            _apply_rulings(drafted[batch], matches)  # including the rulings of the previous round
        return list(answered)

    def _sample_matches(self, requirements: Sequence[Requirement]) -> dict[Proposal, list[Match]]:
        """Return sample matches for each proposal that is still enforced. A mere warning is not judged."""
        proposals = [proposal for requirement in requirements for proposal in requirement.last_attempt.usable]
        return {
            proposal: self._match_finder.sample(proposal) for proposal in proposals if proposal.is_enforced
        }

    def _draft_again(self, batches: Sequence[Batch]) -> _Drafted:
        """Redraft the requirements whose last attempt failed, as far as the budget allows.

        Return the requirements that got a new attempt.
        """
        failed = {}
        for batch in batches:
            if requirements := _affordable_redrafts(batch):
                failed[batch] = requirements
        answered = self._asker.ask(
            {batch: [drafting.request_again(batch, failed[batch])] for batch in failed}
        )
        for batch, (answer,) in answered.items():
            drafting.read_answer(failed[batch], answer)
        return {batch: failed[batch] for batch in answered}


def _context(batch: Batch) -> str:
    """Return the text that the draft and probe prompts share. Search results get the room left by the rules."""
    requirements = prompt.requirements(batch.checkable)
    room = _FOR_RULES_AND_SEARCHES - len(requirements)
    rules = batch.rules(batch.checkable, with_neighbours=True)
    if len(rules) + _FOR_SEARCHES_AT_LEAST > room:
        # The neighbouring lessons would crowd out the searches.
        rules = batch.rules(batch.checkable, with_neighbours=False)
    room_for_searches = min(max(room - len(rules), _FOR_SEARCHES_AT_LEAST), _FOR_SEARCHES_AT_MOST)
    return prompt.join(
        prompt.section("The repository", batch.layout),
        prompt.section(
            "Searches in it", searching.describe(batch.results_for(batch.checkable), room_for_searches)
        ),
        prompt.section("The rules, among their neighbours", rules),
        prompt.section("The requirements", requirements),
    )


def _apply_rulings(requirements: Sequence[Requirement], matches: dict[Proposal, list[Match]]) -> None:
    """Record the judge's rulings in the proposals of the requirements' last attempts."""
    for requirement in requirements:
        for proposal in requirement.last_attempt.proposals:
            if proposal in matches:  # only enforced checks were sampled
                judging.apply_rulings(requirement, proposal, matches[proposal])


def _affordable_questions(batch: Batch, questions: list[judging.Question]) -> list[judging.Question]:
    """Return as many of the first questions as the batch's budget allows."""
    while questions and cost(judging.request(batch, questions)) > batch.characters_left:
        questions = questions[:-1]
    return questions


def _affordable_redrafts(batch: Batch) -> list[Requirement]:
    """Return the requirements to draft again, as many as the budget allows.

    Requirements that have no enforced check yet come first. Some of the budget is kept for judging the new
    drafts.
    """
    failed = [requirement for requirement in batch.checkable if requirement.needs_redraft]
    failed.sort(key=lambda requirement: requirement.best_attempt.enforces_anything)
    while failed and drafting.request_again(batch, failed).size + _FOR_LAST_JUDGE > batch.characters_left:
        failed.pop()
    return failed
