"""Judge: ask a model whether a check's matches in the repository really break the rule.

A "ruling" is the model's verdict on one match, with its reason. The verdict is "breach" if the matched code breaks
the rule, "correct" if the code is fine and so the check is wrong, or "unclear".
"""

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

    The order is each check's first match, then each check's second, and so on, so that one check with many
    matches does not use up the limit.
    """
    by_check = []
    for requirement in requirements:
        for proposal in requirement.last_attempt.proposals:
            unjudged = [
                match for match in matches.get(proposal, []) if match.place not in requirement.rulings
            ]
            by_check.append([Question(requirement, match) for match in unjudged])
    # Ask only once if two checks of one requirement match at the same place.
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

    Each match that is ruled correct code is a flaw. A proposal that has no flaw at all gets one entry in
    either `doubts` or `passed`. With a flaw or a doubt, the check cannot block.
    """
    rulings = {
        match: requirement.rulings[match.place] for match in matches if match.place in requirement.rulings
    }
    for match, ruling in rulings.items():
        if ruling.verdict == _CORRECT:
            proposal.note_too_broad(
                f"flags correct code at {match.place} ({ruling.reason}): {match.marked_line}"
            )
    if not proposal.flaws:
        _record_doubt_or_pass(proposal, matches, rulings)


def _record_doubt_or_pass(
    proposal: Proposal, matches: Sequence[Match], rulings: Mapping[Match, Ruling]
) -> None:
    """Add a doubt or a pass to a proposal that has no flaw.

    It gets a doubt if several stopped commits lack the judge's confirmation, or if it has matches and none was
    judged. Elsewhere, a verdict of "unclear" does not count against it.
    """
    # A check may misread its rule if it would have stopped several commits made after the rule was written.
    # The judge must then have read a match from those commits, and called every such match a breach.
    stopped = len(proposal.replay.stopped_since_rule)
    verdicts_on_commits = {ruling.verdict for match, ruling in rulings.items() if match.is_since_rule}
    if stopped >= history.MIN_STOPS_TO_NEED_JUDGE and verdicts_on_commits != {_BREACH}:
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
    """Return the questions by their id in the prompt: "M1", "M2" and so on, in the order of their requirements."""
    in_order = sorted(questions, key=lambda question: question.requirement.number)
    return {f"M{number}": question for number, question in enumerate(in_order, 1)}


def _describe(match_id: str, match: Match) -> str:
    return f"[{match_id}] {match.place}\n{match.excerpt}"
