"""A check as a drafter returns it, before it is tested."""

from typing import NamedTuple

from tacitlint.core.schema import Table

TAKES_A_MODEL = "its wording takes a model to read"


class Draft(NamedTuple):
    # The keys of a check file. `Proposal.of` adds the lesson's scope, and its message if the table has none.
    table: Table
    origin: str  # how it was made, such as "its wording"
    is_written_by_person: bool = False  # a person wrote the check or its grep, so only examples are tested


class Decline(Exception):
    """Raised by a drafter that cannot make a check from a lesson. The message says why.

    With `is_final`, no other offline drafter is tried, because they would misread the lesson.
    """

    def __init__(self, reason: str, is_final: bool = False) -> None:
        super().__init__(reason)
        self.is_final = is_final
