"""Probe: ask a model for test cases for each requirement, both violations and correct work.

The model does not see the drafted checks, so the cases are an independent test of the checks. A case is also
called a probe. A "proposal" is one drafted check with its evidence, and an "attempt" holds the proposals that one
answer gave for one requirement.
"""

from typing import Any

from tacitlint.core import redact
from tacitlint.core.errors import UserError
from tacitlint.lint import examples
from tacitlint.lint.check import COMMAND, MESSAGE, WHOLE_CHANGE, Check
from tacitlint.llm.request import Answer, BadAnswer, Request, array_schema, object_schema, require_ids
from tacitlint.promote.drafters.model import prompt
from tacitlint.promote.drafters.model.batch import Batch
from tacitlint.promote.drafters.model.requirement import Attempt, Category, Probe, Requirement
from tacitlint.promote.evidence import lesson_examples
from tacitlint.promote.proposal import Proposal

_CHECKABLE, _ASK, _JUDGEMENT = "checkable", "ask", "judgement"
_MAX_CASES = 6  # for one requirement: this many violations, and this many correct cases
_FILE = object_schema(path={"type": "string", "minLength": 1}, text=prompt.TEXT)
_FILE["properties"]["before"] = prompt.TEXT  # optional
_FORMS_OF_CASE = [
    object_schema(command=prompt.TEXT),
    object_schema(message=prompt.TEXT),
    object_schema(files=array_schema(_FILE) | {"minItems": 1}),
]
# A case in any of these forms may also name a branch.
_CASE = {
    "anyOf": [form | {"properties": form["properties"] | {"branch": prompt.TEXT}} for form in _FORMS_OF_CASE]
}
_PROBES = object_schema(
    id=prompt.TEXT,
    verdict={"enum": [_CHECKABLE, _ASK, _JUDGEMENT]},
    reason=prompt.TEXT,
    violations=array_schema(_CASE),
    correct=array_schema(_CASE),
)
_SCHEMA = object_schema(requirements=array_schema(_PROBES))


def request(batch: Batch) -> Request:
    """Return the request for probes for a batch's checkable requirements.

    The answer must give each requirement both violations and correct cases, unless the model's verdict is
    "judgement", which means that no check can decide the requirement.
    """
    asked = [requirement.id for requirement in batch.checkable]

    def verify(answer: Answer) -> None:
        require_ids(asked, [entry["id"] for entry in answer["requirements"]])
        for entry in answer["requirements"]:
            if entry["verdict"] != _JUDGEMENT and not (entry["violations"] and entry["correct"]):
                raise BadAnswer(f"{entry['id']} needs both `violations` and `correct` cases")

    return Request("probe", prompt.join(prompt.instructions("probe"), batch.context), _SCHEMA, verify)


def read_answer(batch: Batch, answer: Answer) -> None:
    """Store each requirement's probes, and change its category if the model says "ask" or "judgement".

    "ask" means that the user may permit what the rule forbids. "judgement" means that no check can tell a
    violation from correct work, so the requirement becomes a reminder and is no longer checkable.
    """
    entries_by_id = {entry["id"]: entry for entry in answer["requirements"]}
    for requirement in batch.checkable:
        entry = entries_by_id[requirement.id]
        requirement.violations = [_as_probe(case) for case in entry["violations"][:_MAX_CASES]]
        requirement.correct = [_as_probe(case) for case in entry["correct"][:_MAX_CASES]]
        if entry["verdict"] == _ASK:
            requirement.category = Category.ASK
        elif entry["verdict"] == _JUDGEMENT:
            requirement.category = Category.REMINDER


def _as_probe(case: dict[str, Any]) -> Probe:
    """Return a model's case as a probe.

    The probe's example is a command, a commit's message, or a map of files. The map gives the text of each new
    file, and `{"before": ..., "after": ...}` for each edited file.
    """
    branch = case.get("branch", "")
    if isinstance(case.get("command"), str):
        return Probe(_sanitize(case["command"]), COMMAND, branch)
    if isinstance(case.get("message"), str):
        return Probe(_sanitize(case["message"]), MESSAGE, branch)
    example: dict[str, object] = {}
    for file in case["files"]:
        path = _sanitize(file["path"]).removeprefix("./")
        text = _sanitize(file["text"])
        if file.get("before"):
            example[path] = {"before": _sanitize(file["before"]), "after": text}
        else:
            example[path] = text
    return Probe(example, WHOLE_CHANGE, branch)


def _sanitize(text: str) -> str:
    """Return the text without secret tokens or lone surrogates, since it may end up in a committed check file."""
    return redact.mask_credentials(text.encode("utf-8", "replace").decode())


def test_attempt(requirement: Requirement, attempt: Attempt) -> None:
    """Try an attempt's checks on the probes, and record the outcome in each proposal and in the attempt."""
    caught: list[Probe] = []  # the violations that any check catches: the checks may split a rule among them
    for proposal in attempt.usable:
        try:
            caught += _try_probes(requirement, proposal)
        except UserError as error:
            proposal.reject(f"cannot run on a probe: {error}")
    if not attempt.usable:  # the model wrote no valid check, or a test has rejected them all
        return
    attempt.missed = [violation for violation in requirement.violations if violation not in caught]
    # Apart from the probes, the lesson may have a bad example of its own, which some check must catch.
    missed_lesson_example = lesson_examples.missed_by(attempt.usable)
    for proposal in attempt.usable:
        if not caught:
            proposal.flaws.append("catches none of the violations that were written without sight of it")
        elif missed_lesson_example:
            proposal.flaws.append(f"misses the lesson's own bad example {prompt.show(missed_lesson_example)}")
        elif not proposal.flaws:
            proposal.passed.append(_describe_success(requirement, attempt, proposal.check))


def _try_probes(requirement: Requirement, proposal: Proposal) -> list[Probe]:
    """Run a check on the probes, and return the violations that it catches.

    Each correct case that the check flags is recorded as a flaw of the proposal. The probes that the check gets
    right are added to the check's bad and good examples.
    """
    check = proposal.check
    caught = [
        case for case in _cases_for(check, requirement.violations) if examples.catches(check, case.example)
    ]
    passed = []
    for case in _cases_for(check, requirement.correct):
        if examples.catches(check, case.example):
            proposal.note_too_broad(f"refuses correct work: {prompt.show_probe(case)}")
        else:
            passed.append(case)
    _add_examples(proposal, "bad", caught)
    _add_examples(proposal, "good", passed)
    return caught


def _add_examples(proposal: Proposal, key: str, cases: list[Probe]) -> None:
    """Add the cases to the list under `key`, "bad" or "good", in the check file that will be written."""
    known = proposal.table.get(key, [])
    proposal.table[key] = known + [case.example for case in cases if case.example not in known]


def _cases_for(check: Check, cases: list[Probe]) -> list[Probe]:
    """Return the cases that a check can be run on.

    A check on commands gets the commands, a check on commit messages gets the messages, and any other check gets
    the files. A case that names a branch is left out unless the check applies on that branch.
    """
    subject = check.judges if check.judges in (COMMAND, MESSAGE) else WHOLE_CHANGE
    return [
        case
        for case in cases
        if case.subject == subject and (not case.branch or check.applies_on(case.branch))
    ]


def _describe_success(requirement: Requirement, attempt: Attempt, check: Check) -> str:
    """Return a sentence of evidence for a check that flags no correct case.

    A violation counts as caught if any check of the attempt catches it.
    """
    correct = len(_cases_for(check, requirement.correct))
    violations = len(requirement.violations)
    return (
        f"On probes written without sight of it, it passes all {correct} correct cases, "
        f"and its rule's checks catch {violations - len(attempt.missed)} of {violations} violations."
    )
