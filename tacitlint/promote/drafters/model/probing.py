"""Probe: violations and correct work for each requirement, written without sight of its checks."""

from typing import Any

from tacitlint.core import redact
from tacitlint.core.errors import UserError
from tacitlint.lint import examples
from tacitlint.lint.check import COMMAND, Check, Example
from tacitlint.llm.request import Answer, BadAnswer, Request, array_schema, object_schema, require_ids
from tacitlint.promote.drafters.model import drafting, prompt
from tacitlint.promote.drafters.model.batch import Batch
from tacitlint.promote.drafters.model.requirement import ASK, TRIGGER, Attempt, Requirement
from tacitlint.promote.evidence import lesson_examples
from tacitlint.promote.proposal import Proposal

_JUDGEMENT = "judgement"
_MAX_CASES = 6
_FILE = object_schema(path={"type": "string", "minLength": 1}, text=prompt.TEXT)
_FILE["properties"]["before"] = prompt.TEXT
_CASE = {
    "anyOf": [object_schema(command=prompt.TEXT), object_schema(files=array_schema(_FILE) | {"minItems": 1})]
}
_PROBES = object_schema(
    id=prompt.TEXT,
    verdict={"enum": ["checkable", ASK, _JUDGEMENT]},
    reason=prompt.TEXT,
    violations=array_schema(_CASE),
    correct=array_schema(_CASE),
)
_SCHEMA = object_schema(requirements=array_schema(_PROBES))


def request(batch: Batch) -> Request:
    asked = [requirement.id for requirement in batch.checkable]

    def verify(answer: Answer) -> None:
        require_ids(asked, [item["id"] for item in answer["requirements"]])
        for item in answer["requirements"]:
            if item["verdict"] != _JUDGEMENT and not (item["violations"] and item["correct"]):
                raise BadAnswer(f"{item['id']} needs both `violations` and `correct` cases")

    return Request("probe", prompt.join(prompt.instructions("probe"), batch.context), _SCHEMA, verify)


def read(batch: Batch, answer: Answer) -> None:
    items = {item["id"]: item for item in answer["requirements"]}
    for requirement in batch.checkable:
        item = items[requirement.id]
        requirement.violations = [_example(case) for case in item["violations"][:_MAX_CASES]]
        requirement.correct = [_example(case) for case in item["correct"][:_MAX_CASES]]
        if item["verdict"] == ASK:
            requirement.category = ASK
        elif item["verdict"] == _JUDGEMENT:
            requirement.category, requirement.reason = TRIGGER, " ".join(item["reason"].split())


def _example(case: dict[str, Any]) -> Example:
    if isinstance(case.get("command"), str):
        return _text(case["command"])
    example: dict[str, object] = {}
    for file in case["files"]:
        path, after = _text(file["path"]).removeprefix("./"), _text(file["text"])
        example[path] = {"before": _text(file["before"]), "after": after} if file.get("before") else after
    return example


def _text(text: str) -> str:
    """Return a text that can stand in a committed check file."""
    return redact.without_tokens(text.encode("utf-8", "replace").decode())


def test(requirement: Requirement, attempt: Attempt) -> None:
    """Try an attempt's checks on the probes. Those that a check gets right join its examples."""
    caught: list[Example] = []
    for proposal in attempt.usable:
        try:
            caught += _test_proposal(requirement, proposal)
        except UserError as error:
            proposal.reject(f"cannot run on a probe: {error}")
    if not attempt.usable:
        return
    attempt.missed = [violation for violation in requirement.violations if violation not in caught]
    violations = len(requirement.violations)
    from_lesson = lesson_examples.missed_by(attempt.usable)
    for proposal in attempt.usable:
        if not caught:
            proposal.faults.append("catches none of the violations that were written without sight of it")
        elif from_lesson:
            proposal.faults.append(f"misses the lesson's own bad example {drafting.show(from_lesson)}")
        elif not proposal.faults:
            correct = sum(_fits(proposal.check, case) for case in requirement.correct)
            proposal.passed.append(
                f"On probes written without sight of it, it passes all {correct} correct cases, "
                f"and its rule's checks catch {violations - len(attempt.missed)} of {violations} violations."
            )


def _test_proposal(requirement: Requirement, proposal: Proposal) -> list[Example]:
    check = proposal.check
    caught = [case for case in requirement.violations if _fits(check, case) and examples.catches(check, case)]
    passed = []
    for case in requirement.correct:
        if not _fits(check, case):
            continue
        if examples.catches(check, case):
            proposal.faults.append(f"refuses correct work: {drafting.show(case)}")
        else:
            passed.append(case)
    for key, cases in (("bad", caught), ("good", passed)):
        known = proposal.table.get(key, [])
        proposal.table[key] = known + [case for case in cases if case not in known]
    return caught


def _fits(check: Check, case: Example) -> bool:
    """True if the check is shown cases of this sort: a command check commands, and any other files."""
    return isinstance(case, str) == (check.judges == COMMAND)
