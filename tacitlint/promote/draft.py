"""A check as a drafter hands it over, before any evidence."""

from typing import NamedTuple

from tacitlint.core.schema import Table


class Draft(NamedTuple):
    table: (
        Table  # as in a check file. The lesson's own scope is added later, and its message if there is none
    )
    origin: str  # how it was made, such as "its wording"
    is_explicit: bool = False  # a person spelt it out, so it needs only its examples


class Decline(Exception):
    """No check this way. The message says why; `is_final` if another offline way could only get it wrong."""

    def __init__(self, reason: str, is_final: bool = False) -> None:
        super().__init__(reason)
        self.is_final = is_final
