"""Remind: ask a model for a reminder for each requirement that no check enforces, and again if a reminder fails."""

from collections.abc import Sequence

from tacitlint.llm.request import Request
from tacitlint.promote.drafters.model import drafting, prompt, searching
from tacitlint.promote.drafters.model.batch import Batch
from tacitlint.promote.drafters.model.requirement import Requirement

_FOR_SEARCHES = 5000  # characters
_AGAIN = """\
## These reminders failed

Write each requirement's checks again, all of them. Narrow one that fires too often to the work that its rule is
really about: a construct in place of a path, a rarer construct, new files only, or a smaller scope. If that would miss
the usual cases, give no checks."""


def request(batch: Batch) -> Request:
    """Return the request for the first drafts of a batch's reminders."""
    requirements = batch.needing_reminders
    text = prompt.join(
        prompt.instructions("remind"),
        prompt.section("The repository", batch.layout),
        prompt.section("Searches in it", searching.describe(batch.results_for(requirements), _FOR_SEARCHES)),
        prompt.section("The rules", batch.rules(requirements, with_neighbours=False)),
        prompt.section("The requirements", prompt.requirements(requirements)),
    )
    return drafting.request_for_checks("remind", text, requirements)


def request_again(requirements: Sequence[Requirement]) -> Request:
    """Return the request for new drafts of reminders whose last attempt failed."""
    failures = "\n\n".join(map(drafting.describe_failure, requirements))
    text = prompt.join(prompt.instructions("remind"), _AGAIN, prompt.section("The requirements", failures))
    return drafting.request_for_checks("remind", text, requirements)
