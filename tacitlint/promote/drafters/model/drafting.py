"""Draft: one or more checks for each requirement, and new ones for those that failed."""

from collections.abc import Sequence

from tacitlint.core import globs
from tacitlint.core.errors import UserError
from tacitlint.core.schema import Table, parse_toml
from tacitlint.core.severity import Severity
from tacitlint.lint import kinds
from tacitlint.llm.request import Answer, Request, array_schema, object_schema, require_ids
from tacitlint.promote import message
from tacitlint.promote.draft import Draft
from tacitlint.promote.drafters.model import prompt
from tacitlint.promote.drafters.model.batch import Batch
from tacitlint.promote.drafters.model.requirement import Attempt, Category, Requirement
from tacitlint.promote.near_checks import near_checks
from tacitlint.promote.proposal import Proposal
from tacitlint.promote.repository import Repository

ORIGIN = "a model"

_MAX_CHECKS = 6  # for one requirement
_MAX_GLOBS = 200
_MAX_LIBRARY_CHARACTERS = 8000
_MAX_QUOTED_MESSAGE = 50  # characters, enough to tell one check from the others
# A model may not set these. tacitlint fills in most of them, and a model's `fix` would rewrite code without
# evidence that it is safe.
_RESERVED_KEYS = ("version", "source", "lesson", "evidence", "demoted", "must_spare", "fix")
_DRAFTS = object_schema(id=prompt.TEXT, checks=array_schema(prompt.TEXT), reason=prompt.TEXT)
_SCHEMA = object_schema(requirements=array_schema(_DRAFTS))
_LIBRARY_TITLE = "Proven checks for similar rules: take what fits, and keep to this team's rule and scope"
_AGAIN = """\
## These checks failed

Write each requirement's checks again, all of them, so that they pass these tests and still keep to the rule. Fix the
cause, not the one case. A test may itself be wrong: never refuse what the rule allows in order to pass one."""


def request(batch: Batch, repository: Repository) -> Request:
    """Return the request for the first drafts of a batch's checkable requirements."""
    text = prompt.join(
        prompt.instructions("draft"),
        batch.context,
        prompt.section(_LIBRARY_TITLE, _library_examples(batch, repository)),
    )
    return request_for_checks("draft", text, batch.checkable)


def _library_examples(batch: Batch, repository: Repository) -> str:
    """Return the TOML of library checks for rules like the batch's, as many as there is room for."""
    texts = dict.fromkeys(
        check.text for requirement in batch.checkable for check in near_checks(requirement.lesson, repository)
    )
    examples = ""
    for text in texts:
        if len(examples) + len(text) <= _MAX_LIBRARY_CHARACTERS:
            examples += f"{text}\n"
    return examples.strip()


def request_again(batch: Batch, requirements: Sequence[Requirement]) -> Request:
    """Return the request for new drafts of requirements whose last attempt failed."""
    text = prompt.join(
        prompt.instructions("draft"),
        _AGAIN,
        prompt.section("The rules", batch.rules(requirements, with_neighbours=False)),
        prompt.section("The requirements", "\n\n".join(map(describe_failure, requirements))),
    )
    return request_for_checks("draft", text, requirements)


def request_for_checks(step: str, text: str, requirements: Sequence[Requirement]) -> Request:
    """Return a request with the prompt `text`, whose answer must cover exactly these requirements."""
    asked = [requirement.id for requirement in requirements]

    def verify(answer: Answer) -> None:
        require_ids(asked, [entry["id"] for entry in answer["requirements"]])

    return Request(step, text, _SCHEMA, verify)


def describe_failure(requirement: Requirement) -> str:
    """Return prompt text with a requirement, its last attempt, and each way in which the attempt failed."""
    attempt = requirement.last_attempt
    lines = [prompt.requirements([requirement]), f"Attempt {len(requirement.attempts)} was:"]
    lines += [source.strip() for source in attempt.sources]
    lines += [f"FAILED: a check is not valid: {error}" for error in attempt.errors]
    for proposal in attempt.proposals:
        lines += [
            f'FAILED: "{proposal.check.message[:_MAX_QUOTED_MESSAGE]}" {flaw}' for flaw in proposal.flaws
        ]
    lines += [f"FAILED: no check catches {prompt.show_probe(violation)}" for violation in attempt.missed]
    return "\n".join(lines)


def read_answer(requirements: Sequence[Requirement], answer: Answer) -> None:
    """Add the attempt that the model's answer gives to each requirement."""
    for requirement in requirements:
        # The request's `verify` ensures at least one entry. A model may list a requirement several times.
        entries = [entry for entry in answer["requirements"] if entry["id"] == requirement.id]
        sources = [source for entry in entries for source in entry["checks"]][:_MAX_CHECKS]
        reason = " ".join(entries[0]["reason"].split())
        requirement.attempts.append(_read_attempt(requirement, sources, reason))


def _read_attempt(requirement: Requirement, sources: list[str], reason: str) -> Attempt:
    """Return an attempt with a proposal for each TOML text that is a valid check, and an error for each other."""
    attempt = Attempt(sources, reason)
    for source in sources:
        try:
            table = _read_check(source, requirement)
            if requirement.category is Category.REMINDER and attempt.proposals:
                # Reminders with the same words are shown only once. So give all of a requirement's reminders
                # the words of the first, in case several of them fire.
                first = attempt.proposals[0].check
                table |= {"message": first.message, "why": first.why}
            attempt.proposals.append(Proposal.of(Draft(table, ORIGIN), requirement.lesson))
        except UserError as error:
            attempt.errors.append(str(error))
    return attempt


def _read_check(source: str, requirement: Requirement) -> Table:
    """Return a model's TOML as a check's table, with only what a model may decide. It is not yet validated.

    Raises UserError if the text is not TOML, or has too many globs.
    """
    toml = source.encode("utf-8", "replace")  # a model's JSON may hold a lone surrogate
    table = _without_reserved_keys(parse_toml(toml))
    for kind in kinds.named_in(table):  # a kind's own table, such as `[grep]`, may have a `fix`
        if isinstance(table[kind], dict):  # a model may write `grep = "text"`, which validation rejects later
            table[kind] = _without_reserved_keys(table[kind])
    if isinstance(table.get("paths"), list):
        _require_few_globs(table["paths"])
    if isinstance(table.get("message"), str) and table["message"].strip():
        table["message"] = message.as_sentences(" ".join(table["message"].split()))
    _limit_severity(table, requirement)
    return table


def _without_reserved_keys(table: Table) -> Table:
    return {key: value for key, value in table.items() if key not in _RESERVED_KEYS}


def _require_few_globs(paths: list[object]) -> None:
    count = sum(len(globs.expand_braces(str(glob))) for glob in paths)
    if count > _MAX_GLOBS:
        raise UserError(f"its `paths` expand to {count} globs, and over {_MAX_GLOBS} would slow every edit.")


def _limit_severity(table: Table, requirement: Requirement) -> None:
    """Replace the severity that the model wrote in `table` with one that it may have.

    A reminder always gets "reminder". A model may lower any other check to "warning" or "ask", but may not
    raise it above its kind's default, or switch it off. If it writes "reminder", the check gets "warning". A check
    gets "ask" at most if the user may permit what it forbids (`Category.ASK`). If none of this applies, the key is
    left out, so that the default holds.
    """
    drafted = table.pop("severity", None)
    # The table is not validated yet, so it may have no kind, or several.
    kind_defaults = [kinds.get(name).default_severity for name in kinds.named_in(table)]
    if requirement.category is Category.REMINDER:
        table["severity"] = Severity.REMINDER.value
    elif drafted in (Severity.WARNING, Severity.REMINDER) or Severity.WARNING in kind_defaults:
        # This comes before "ask", which would raise a kind that only warns.
        table["severity"] = Severity.WARNING.value
    elif drafted == Severity.ASK or requirement.category is Category.ASK:
        table["severity"] = Severity.ASK.value
