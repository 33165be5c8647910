"""A check that is not yet proven."""

from typing import NamedTuple

from tacitlint.core.schema import Table


class Draft(NamedTuple):
    table: Table  # as in a check file; the message and the lesson's own scope are filled in later
    origin: str  # how it was made, for the user
    is_explicit: bool = False  # the lesson spelt it out, so it means what it says
    comment: str = ""  # for the check file


class Decline(Exception):
    """The lesson stays advice. The message says why."""
