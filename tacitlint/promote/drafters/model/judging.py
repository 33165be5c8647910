"""Judge: is each of a check's real matches a true breach?"""

from collections.abc import Mapping, Sequence

from tacitlint.llm.request import Answer, Request, array_schema, object_schema, require_ids
from tacitlint.promote.drafters.model import context, prompt
from tacitlint.promote.drafters.model.batch import Batch
from tacitlint.promote.drafters.model.matches import Match
from tacitlint.promote.drafters.model.requirement import Requirement
from tacitlint.promote.evidence import history
from tacitlint.promote.proposal import Proposal

_BREACH, _CORRECT = "breach", "correct"
_VERDICT = object_schema(id=prompt.TEXT, verdict={"enum": [_BREACH, _CORRECT, "unclear"]}, reason=prompt.TEXT)
_SCHEMA = object_schema(verdicts=array_schema(_VERDICT))

Question = tuple[Requirement, Match]


def questions(matches: Mapping[Requirement, Sequence[Sequence[Match]]], limit: int) -> list[Question]:
    """Return matches that have no verdict yet, from each check in turn, up to `limit` characters."""
    groups = [
        [(requirement, match) for match in of_check if match.place not in requirement.verdicts]
        for requirement, of_checks in matches.items()
        for of_check in of_checks
    ]
    unique = {
        (requirement, match.place): (requirement, match) for requirement, match in context.in_turn(groups)
    }
    chosen = list(unique.values())
    return chosen[: len(context.first_within((_describe("M000", match) for _, match in chosen), limit))]


def request(batch: Batch, asked: Sequence[Question]) -> Request:
    requirements = list(dict.fromkeys(requirement for requirement, _ in asked))
    ids = _ids(asked)
    groups = [
        [prompt.requirements([requirement])]
        + [_describe(name, match) for name, (owner, match) in ids.items() if owner is requirement]
        for requirement in requirements
    ]

    def verify(answer: Answer) -> None:
        require_ids(list(ids), [item["id"] for item in answer["verdicts"]])

    text = prompt.join(
        prompt.instructions("judge"),
        prompt.section("The rules", batch.rules(requirements, with_neighbours=False)),
        prompt.section(
            "The requirements and their matches", "\n\n".join("\n".join(group) for group in groups)
        ),
    )
    return Request("judge", text, _SCHEMA, verify)


def read(asked: Sequence[Question], answer: Answer) -> None:
    ids = _ids(asked)
    for item in answer["verdicts"]:
        requirement, match = ids[item["id"]]
        requirement.verdicts[match.place] = (item["verdict"], " ".join(item["reason"].split())[:200])


def test(requirement: Requirement, proposal: Proposal, matches: Sequence[Match]) -> None:
    """Record what the judge's verdicts say about one check."""
    judged = {
        match: requirement.verdicts[match.place] for match in matches if match.place in requirement.verdicts
    }
    for match, (verdict, reason) in judged.items():
        if verdict == _CORRECT:
            line = next((line[1:].strip() for line in match.excerpt.split("\n") if line.startswith(">")), "")
            proposal.faults.append(f"flags correct code at {match.place} ({reason}): {line}")
    if proposal.faults:
        return
    stopped = len(proposal.replay.stopped_since_rule)
    of_commits = [verdict for match, (verdict, _) in judged.items() if match.is_since_rule]
    if stopped >= history.NEEDS_JUDGE and set(of_commits) != {_BREACH}:
        proposal.doubts.append(
            f"would have stopped {stopped} commits that the judge did not confirm as breaches"
        )
    elif matches and not judged:
        proposal.doubts.append("has real matches, and the budget left no room to have them judged")
    elif judged:
        confirmed = sum(verdict == _BREACH for verdict, _ in judged.values())
        proposal.passed.append(
            f"The judge read {len(judged)} of its real matches, confirmed {confirmed}, and found none correct."
        )
    else:
        proposal.passed.append("It has no real match for the judge to read.")


def _ids(asked: Sequence[Question]) -> dict[str, Question]:
    in_order = sorted(asked, key=lambda question: int(question[0].id[1:]))
    return {f"M{number}": question for number, question in enumerate(in_order, 1)}


def _describe(name: str, match: Match) -> str:
    return f"[{name}] {match.place}\n{match.excerpt}"
