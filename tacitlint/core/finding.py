"""What the engine hands back."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple


class Edit(NamedTuple):
    """Text to put in place of a range of characters."""

    start: int
    end: int
    text: str
    needs_import: str = ""  # a Python statement
    frees_name: str = ""  # its import may now be unused


class Finding(NamedTuple):
    """Lines and columns count characters from 1; the end is exclusive. A command has the path ""."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    check: str
    severity: str
    message: str
    why: str = ""
    detail: str = ""  # what is wrong in this one place
    source: str = ""  # the first line of the match, whole
    identity: str = ""  # what stays the same when the code is moved or reformatted
    waiver: int = 0  # the line of the comment that waives it
    cell: tuple[int, int] | None = None  # in a notebook: the cell, and the line within it
    edit: tuple[Any, ...] = ()  # the fields of an `Edit` that mends it
    corrected: str = ""  # the line after that edit
    asks: bool = False  # a warning that a gate with a user at hand puts to the user

    @property
    def blocks(self) -> bool:
        return self.severity == "error"

    @property
    def full_message(self) -> str:
        """For formats that have one field for all the words."""
        cell = "Cell {}, line {}.".format(*self.cell) if self.cell else ""
        return "\n".join(filter(None, [self.message, self.detail and f"Here: {self.detail}", self.why, cell]))


class Verdict(NamedTuple):
    findings: Sequence[Finding] = ()
    waived: Sequence[Finding] = ()
    problems: Sequence[str] = ()  # what could not be checked, and why
    files: int = 0
    checks: int = 0
    need_change: int = 0  # checks that did not run, since they judge a change or a command
    binary: int = 0

    @property
    def blocks(self) -> bool:
        return any(finding.blocks for finding in self.findings)

    @property
    def exit_code(self) -> int:
        return 2 if self.problems else int(self.blocks)
