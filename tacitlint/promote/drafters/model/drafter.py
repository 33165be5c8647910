"""Draft checks with a model: triage, draft and probe, test and judge, and then redraft what failed.

The only state between runs is the cache of answers. A run stops where an answer is missing. The next run
repeats the same steps from the cache, and goes on from there.

A "requirement" is one thing that a lesson asks for, and an "attempt" is one set of checks for it. A "batch" is
the lessons that are sent together, and its "budget" is the number of characters that may still be sent for them.
"""

from collections.abc import Mapping, Sequence

from tacitlint.core import progress
from tacitlint.llm.askers import Asker
from tacitlint.llm.request import Answer, Request
from tacitlint.promote.drafters.model import drafting, judging, layout, probing, prompt, searching, triage
from tacitlint.promote.drafters.model.batch import Batch, make_batches
from tacitlint.promote.drafters.model.matches import Match, MatchFinder
from tacitlint.promote.drafters.model.requirement import Requirement
from tacitlint.promote.drafters.model.searching import Search, SearchResult
from tacitlint.promote.evidence import gather
from tacitlint.promote.evidence.history import History
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.proposal import Proposal
from tacitlint.promote.repository import Repository

_ROUNDS = 3  # each has a draft and a judge call; with triage and probe, that makes eight calls

# How a batch's characters are shared out.
_FOR_RULES_AND_SEARCHES = 22_000
_FOR_SEARCHES_AT_LEAST, _FOR_SEARCHES_AT_MOST = 3000, 11_000
_FOR_MATCHES_AT_MOST = 18_000
_FOR_LAST_JUDGE = 6000
_FOR_FILE_FOOTER = 400  # the footer that `--requests` adds when it writes a request to a file

# For each batch, the requirements whose latest attempt has yet to be tested.
_Drafted = dict[Batch, list[Requirement]]


class ModelDrafter:
    def __init__(self, repository: Repository, history: History, asker: Asker) -> None:
        self._repository = repository
        self._history = history
        self._asker = asker
        self._match_finder = MatchFinder(repository, history)
        self._is_complete = True  # until a request goes unanswered

    def run(self, lessons: Sequence[Lesson], every_lesson: Sequence[Lesson]) -> list[Requirement] | None:
        """Return the requirements of `lessons` with their attempts, or None if any request is unanswered.

        `every_lesson` also has the other lessons of their files, which the model is shown as context.
        """
        batches = make_batches(lessons, every_lesson)
        drafted = self._draft_and_probe(self._triage(batches))
        for round_number in range(1, _ROUNDS + 1):
            self._test(drafted, round_number)
            judged = self._judge(drafted)
            if round_number < _ROUNDS:
                drafted = self._draft_again(judged)
        if not self._is_complete:
            return None
        return [requirement for batch in batches for requirement in batch.requirements]

    def _ask(self, requests_by_batch: Mapping[Batch, Sequence[Request]]) -> dict[Batch, list[Answer]]:
        """Send the requests, and charge them to their batches' budgets.

        Return the answers of each fully answered batch, in the order of its requests. Any other batch is left
        out, so that it goes no further, and makes this run incomplete.
        """
        answers = self._asker.ask(
            [request for requests in requests_by_batch.values() for request in requests]
        )
        answered = {}
        for batch, requests in requests_by_batch.items():
            batch.characters_left -= sum(request.size + _FOR_FILE_FOOTER for request in requests)
            if all(request.key in answers for request in requests):
                answered[batch] = [answers[request.key] for request in requests]
            else:
                self._is_complete = False
        return answered

    def _layout(self, batch: Batch) -> str:
        """Return a listing of the repository's folders, in more depth where the batch's lessons apply."""
        return layout.describe(self._repository, {lesson.folder for lesson in batch.asked})

    def _triage(self, batches: Sequence[Batch]) -> list[Batch]:
        """Have the model list each batch's requirements. Return the batches that have something to check."""
        answered = self._ask({batch: [triage.request(batch, self._layout(batch))] for batch in batches})
        for batch, (answer,) in answered.items():
            batch.requirements = triage.read_answer(batch, answer)
        return [batch for batch in answered if batch.checkable]

    def _draft_and_probe(self, batches: Sequence[Batch]) -> _Drafted:
        """Run the searches, then give each checkable requirement probes (test cases) and a first attempt."""
        searches = {search for batch in batches for search in _searches(batch)}
        results = searching.run(self._repository, searches)
        for batch in batches:
            batch.context = self._context(batch, [results[search] for search in _searches(batch)])
        answered = self._ask({batch: [drafting.request(batch), probing.request(batch)] for batch in batches})
        for batch, (drafts, probes) in answered.items():
            probing.read_answer(batch, probes)  # first, since it may find that a requirement is not checkable
            drafting.read_answer(batch.checkable, drafts)
        return {batch: batch.checkable for batch in answered}

    def _context(self, batch: Batch, results: Sequence[SearchResult]) -> str:
        """Return the text that the draft and probe prompts share. Search results get the room left by the rules."""
        requirements = prompt.requirements(batch.checkable)
        room = _FOR_RULES_AND_SEARCHES - len(requirements)
        rules = batch.rules(batch.checkable, with_neighbours=True)
        if len(rules) + _FOR_SEARCHES_AT_LEAST > room:
            # The neighbouring lessons would crowd out the searches.
            rules = batch.rules(batch.checkable, with_neighbours=False)
        room_for_searches = min(max(room - len(rules), _FOR_SEARCHES_AT_LEAST), _FOR_SEARCHES_AT_MOST)
        return prompt.join(
            prompt.section("The repository", self._layout(batch)),
            prompt.section("Searches in it", searching.describe(results, room_for_searches)),
            prompt.section("The rules, among their neighbours", rules),
            prompt.section("The requirements", requirements),
        )

    def _test(self, drafted: _Drafted, round_number: int) -> None:
        """Test the last attempts on examples, probes, the working tree and the recent commits.

        Each test records its outcome in the proposals. Each `round_number` has its own cache of the scan.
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
        still_usable = [proposal for proposal in usable if not proposal.is_broken]  # the scan may time out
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

        answered = self._ask(requests)
        for batch, answers in answered.items():
            if answers:  # a batch with no questions sent no request, but earlier rulings may still apply
                judging.read_answer(questions[batch], answers[0])
            for requirement in drafted[batch]:
                for proposal in requirement.last_attempt.proposals:
                    if proposal in matches:  # only enforced checks were sampled
                        judging.apply_rulings(requirement, proposal, matches[proposal])
        return list(answered)

    def _sample_matches(self, requirements: Sequence[Requirement]) -> dict[Proposal, list[Match]]:
        """Return sample matches for each proposal that is still enforced. A mere warning is not judged."""
        proposals = [proposal for requirement in requirements for proposal in requirement.last_attempt.usable]
        return {
            proposal: self._match_finder.sample(proposal) for proposal in proposals if proposal.is_enforced
        }

    def _draft_again(self, batches: Sequence[Batch]) -> _Drafted:
        """Add an attempt to the requirements whose last one failed, as far as the budget allows, and return them."""
        failed = {}
        for batch in batches:
            if requirements := _affordable_redrafts(batch):
                failed[batch] = requirements
        answered = self._ask({batch: [drafting.request_again(batch, failed[batch])] for batch in failed})
        for batch, (answer,) in answered.items():
            drafting.read_answer(failed[batch], answer)
        return {batch: failed[batch] for batch in answered}


def _searches(batch: Batch) -> list[Search]:
    """Return the searches that a batch's requirements name, each once."""
    searches = []
    for requirement in batch.checkable:
        searches += [Search(requirement.lesson.folder, term) for term in requirement.searches]
    return list(dict.fromkeys(searches))


def _affordable_questions(batch: Batch, questions: list[judging.Question]) -> list[judging.Question]:
    """Return as many of the first questions as the batch's budget allows."""
    while questions and judging.request(batch, questions).size + _FOR_FILE_FOOTER > batch.characters_left:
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
