"""A rule from a rules file that someone has broken. Each recorded breach is a hit."""

from dataclasses import dataclass


@dataclass
class BrokenRule:
    """The fields are the keys of a rule in the JSON of `list` and `report`."""

    file: str
    line: int
    text: str
    hits: int
    checks: list[str]  # the ids of its checks and reminders
    command: str | None  # what to run to get a check, if it has none
