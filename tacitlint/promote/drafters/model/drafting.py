"""Draft: one or more checks for each requirement, and new ones for those that failed."""

import json
from collections.abc import Sequence

from tacitlint.core import globs
from tacitlint.core.errors import UserError
from tacitlint.core.schema import Table, parse_toml
from tacitlint.lint import kinds
from tacitlint.lint.check import Example
from tacitlint.llm.request import Answer, Request, array_schema, object_schema, require_ids
from tacitlint.promote import message
from tacitlint.promote.draft import Draft
from tacitlint.promote.drafters.model import prompt
from tacitlint.promote.drafters.model.batch import Batch
from tacitlint.promote.drafters.model.requirement import ASK, Attempt, Requirement
from tacitlint.promote.proposal import Proposal

ORIGIN = "a model"

_MAX_CHECKS = 6  # for one requirement
_MAX_GLOBS = 200
_MAX_QUOTED = 600
# The rest is ours to fill in. A `fix` would rewrite code on no evidence.
_NOT_THE_DRAFTERS = ("version", "source", "lesson", "evidence", "demoted", "must_spare", "fix")
_DRAFTS = object_schema(id=prompt.TEXT, checks=array_schema(prompt.TEXT), reason=prompt.TEXT)
_SCHEMA = object_schema(requirements=array_schema(_DRAFTS))
_AGAIN = """\
## These checks failed

Write each requirement's checks again, all of them, so that they pass these tests and still keep to the rule. Fix the
cause, not the one case. A test may itself be wrong: never refuse what the rule allows in order to pass one."""


def request(batch: Batch) -> Request:
    return _request(prompt.join(prompt.instructions("draft"), batch.context), batch.checkable)


def request_again(batch: Batch, requirements: Sequence[Requirement]) -> Request:
    text = prompt.join(
        prompt.instructions("draft"),
        _AGAIN,
        prompt.section("The rules", batch.rules(requirements, with_neighbours=False)),
        prompt.section("The requirements", "\n\n".join(map(_failure, requirements))),
    )
    return _request(text, requirements)


def _request(text: str, requirements: Sequence[Requirement]) -> Request:
    def verify(answer: Answer) -> None:
        require_ids([item.id for item in requirements], [item["id"] for item in answer["requirements"]])

    return Request("draft", text, _SCHEMA, verify)


def _failure(requirement: Requirement) -> str:
    attempt = requirement.attempts[-1]
    lines = [prompt.requirements([requirement]), f"Attempt {len(requirement.attempts)} was:"]
    lines += [source.strip() for source in attempt.sources]
    lines += [f"FAILED: a check is not valid: {error}" for error in attempt.errors]
    for proposal in attempt.proposals:
        lines += [f'FAILED: "{proposal.check.message[:50]}" {fault}' for fault in proposal.faults]
    lines += [f"FAILED: no check catches {show(violation)}" for violation in attempt.missed]
    return "\n".join(lines)


def show(example: Example) -> str:
    return json.dumps(example, ensure_ascii=False)[:_MAX_QUOTED]


def read(requirements: Sequence[Requirement], answer: Answer) -> None:
    """Add an attempt to each requirement that can be checked."""
    for requirement in filter(lambda requirement: requirement.is_checkable, requirements):
        items = [item for item in answer["requirements"] if item["id"] == requirement.id]
        sources = [source for item in items for source in item["checks"]][:_MAX_CHECKS]
        attempt = Attempt(sources, " ".join(items[0]["reason"].split()))
        for source in sources:
            try:
                attempt.proposals.append(
                    Proposal.of(Draft(_table(source, requirement), ORIGIN), requirement.lesson)
                )
            except UserError as error:
                attempt.errors.append(str(error))
        requirement.attempts.append(attempt)


def _table(source: str, requirement: Requirement) -> Table:
    table = _drafters_part(parse_toml(source.encode("utf-8", "replace")))
    for kind in kinds.NAMES:
        if isinstance(table.get(kind), dict):
            table[kind] = _drafters_part(table[kind])
    if isinstance(table.get("paths"), list):
        count = sum(len(globs.expand_braces(str(glob))) for glob in table["paths"])
        if count > _MAX_GLOBS:
            raise UserError(
                f"its `paths` expand to {count} globs, and over {_MAX_GLOBS} would slow every edit."
            )
    if isinstance(table.get("message"), str) and table["message"].strip():
        table["message"] = message.as_sentences(" ".join(table["message"].split()))
    severity = table.pop("severity", None)
    if severity == "warning" or "leftover" in table:
        table["severity"] = "warning"
    elif ASK in (severity, requirement.category):
        table["severity"] = "ask"
    return table


def _drafters_part(table: Table) -> Table:
    return {key: value for key, value in table.items() if key not in _NOT_THE_DRAFTERS}
