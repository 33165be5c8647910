"""What a miner proposes."""

from typing import NamedTuple

from tacitlint.core.schema import Table


class ProposedLesson(NamedTuple):
    """A lesson that a miner proposes, with one example. Two with the same `identity` are the same lesson."""

    text: str
    subject: str = ""  # the code, command or file that the lesson is about; empty if the lesson is free prose
    bad: str = ""
    good: str = ""
    language: str = ""
    key: str = ""  # identifies a lesson whose text may change as evidence comes in
    check: Table | None = None  # the keys of a check file, if the miner knows the mistake's exact form
    paths: tuple[str, ...] = ()  # globs, if the lesson is about some files only
    # The log's id of an existing papercut or rule that says the same, if the miner can tell.
    repeats: str = ""
    # If the lesson is a fix to a line: the name to use instead, or the function whose arguments change.
    new_name: str = ""
    # If the lesson is that two files change together: the second file. The first is `subject`.
    partner: str = ""

    @property
    def is_free_prose(self) -> bool:
        """True if the lesson is about no particular code, command or file."""
        return not self.subject

    @property
    def identity(self) -> str:
        return self.key or self.text
