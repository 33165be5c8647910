"""A check as a drafter hands it over, before any evidence."""

from typing import NamedTuple

from tacitlint.core.schema import Table

TAKES_A_MODEL = "its wording takes a model to read"


class Draft(NamedTuple):
    # As in a check file. The lesson's scope is added later, and so is its message if there is none.
    table: Table
    origin: str  # how it was made, such as "its wording"
    is_explicit: bool = False  # a person spelt it out, so it needs only its examples


class Decline(Exception):
    """Raised by a drafter that can make no check of a lesson. The message says why.

    It `is_final` if the other offline drafters could only get the lesson wrong.
    """

    def __init__(self, reason: str, is_final: bool = False) -> None:
        super().__init__(reason)
        self.is_final = is_final
