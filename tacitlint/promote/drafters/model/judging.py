"""Judge: ask a model whether a check's matches in the repository really break the rule."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tacitlint.llm.request import Answer, Request, array_schema, object_schema, require_ids
from tacitlint.promote.drafters.model import prompt, sampling
from tacitlint.promote.drafters.model.batch import Batch
from tacitlint.promote.drafters.model.matches import Match
from tacitlint.promote.drafters.model.requirement import Requirement, Ruling
from tacitlint.promote.evidence import history
from tacitlint.promote.proposal import Proposal

_BREACH, _CORRECT = "breach", "correct"
_VERDICT = object_schema(id=prompt.TEXT, verdict={"enum": [_BREACH, _CORRECT, "unclear"]}, reason=prompt.TEXT)
_SCHEMA = object_schema(verdicts=array_schema(_VERDICT))
_MAX_REASON = 200  # characters


class Question(NamedTuple):
    requirement: Requirement
    match: Match


def choose_questions(
    requirements: Sequence[Requirement], matches: Mapping[Proposal, Sequence[Match]], limit: int
) -> list[Question]:
    """Return a question for each match with no ruling yet, as far as they fit in `limit` characters.

    The checks take turns, so that the limit cuts them all alike.
    """
    by_check = []
    for requirement in requirements:
        for proposal in requirement.last_attempt.proposals:
            unjudged = [
                match for match in matches.get(proposal, []) if match.place not in requirement.rulings
            ]
            by_check.append([Question(requirement, match) for match in unjudged])
    # Two checks of one requirement may match at the same place.
    unique = {
        (question.requirement, question.match.place): question for question in sampling.interleave(by_check)
    }
    questions = list(unique.values())
    # The ids are given later, so "M000" stands in to measure the length.
    fitting = sampling.first_within((_describe("M000", question.match) for question in questions), limit)
    return questions[: len(fitting)]


def request(batch: Batch, questions: Sequence[Question]) -> Request:
    """Return the request for a verdict on each question. Each match is listed under its requirement."""
    questions_by_id = _by_id(questions)
    lines_by_requirement = {requirement: [prompt.requirements([requirement])] for requirement, _ in questions}
    for match_id, question in questions_by_id.items():
        lines_by_requirement[question.requirement].append(_describe(match_id, question.match))
    requirements = list(lines_by_requirement)
    blocks = ["\n".join(lines) for lines in lines_by_requirement.values()]

    def verify(answer: Answer) -> None:
        require_ids(list(questions_by_id), [entry["id"] for entry in answer["verdicts"]])

    text = prompt.join(
        prompt.instructions("judge"),
        prompt.section("The rules", batch.rules(requirements, with_neighbours=False)),
        prompt.section("The requirements and their matches", "\n\n".join(blocks)),
    )
    return Request("judge", text, _SCHEMA, verify)


def read_answer(questions: Sequence[Question], answer: Answer) -> None:
    """Give each requirement the rulings on its matches."""
    questions_by_id = _by_id(questions)
    for entry in answer["verdicts"]:
        requirement, match = questions_by_id[entry["id"]]
        reason = " ".join(entry["reason"].split())[:_MAX_REASON]
        requirement.rulings[match.place] = Ruling(entry["verdict"], reason)


def apply_rulings(requirement: Requirement, proposal: Proposal, matches: Sequence[Match]) -> None:
    """Record the judge's rulings on a proposal's matches in its `flaws`, `doubts` or `passed`.

    Each match that is ruled correct code is a flaw. A proposal with no flaw, from here or from an earlier
    test, gets one doubt or one pass. With a flaw or a doubt, the check cannot block.
    """
    rulings = {
        match: requirement.rulings[match.place] for match in matches if match.place in requirement.rulings
    }
    for match, ruling in rulings.items():
        if ruling.verdict == _CORRECT:
            proposal.note_too_broad(
                f"flags correct code at {match.place} ({ruling.reason}): {match.marked_line}"
            )
    if proposal.flaws:  # it cannot block, whatever the other rulings are
        return
    stopped = len(proposal.replay.stopped_since_rule)
    verdicts_on_commits = {ruling.verdict for match, ruling in rulings.items() if match.is_since_rule}
    # A check that would have stopped several commits made after its rule was written may misread the rule.
    needs_confirmation = stopped >= history.MIN_STOPS_TO_NEED_JUDGE
    is_confirmed = verdicts_on_commits == {_BREACH}  # at least one was judged, and all are breaches
    if needs_confirmation and not is_confirmed:
        proposal.doubts.append(
            f"would have stopped {stopped} commits that the judge did not confirm as breaches"
        )
    elif not matches:
        proposal.passed.append("It has no real match for the judge to read.")
    elif not rulings:  # no match fitted in the characters that may still be sent for its batch
        proposal.doubts.append("has real matches, and the budget left no room to have them judged")
    else:
        confirmed = sum(ruling.verdict == _BREACH for ruling in rulings.values())
        proposal.passed.append(
            f"The judge read {len(rulings)} of its real matches, confirmed {confirmed}, and found none correct."
        )


def _by_id(questions: Sequence[Question]) -> dict[str, Question]:
    """Return the questions by their name in the prompt, numbered in the order of their requirements."""
    in_order = sorted(questions, key=lambda question: question.requirement.number)
    return {f"M{number}": question for number, question in enumerate(in_order, 1)}


def _describe(match_id: str, match: Match) -> str:
    return f"[{match_id}] {match.place}\n{match.excerpt}"
