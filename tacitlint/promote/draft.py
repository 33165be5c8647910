"""A check that is not yet proven."""

from typing import NamedTuple

from tacitlint.core.schema import Table


class Draft(NamedTuple):
    table: Table  # as in a check file; the message and the lesson's own scope are filled in later
    origin: str  # how it was made, for the user
    is_explicit: bool = False  # the lesson spelt it out, so it means what it says
    comment: str = ""  # for the check file


class Decline(Exception):
    """No check this way. The message says why; `is_final` if another way could only get it wrong."""

    def __init__(self, reason: str, is_final: bool = False) -> None:
        super().__init__(reason)
        self.is_final = is_final
