"""What the engine returns: findings, and the verdict that holds them."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from tacitlint.core.severity import Severity


class Edit(NamedTuple):
    """Text to put in place of a range of characters."""

    start: int
    end: int
    text: str
    needs_import: str = ""  # a Python import statement that the new text needs
    maybe_unused_name: str = ""  # a name whose import may be unused after the edit


class Finding(NamedTuple):
    """One place that a check objects to.

    Lines and columns count characters from 1, and the end is exclusive. A command or a commit's message has
    the path "".
    """

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    check: str  # its id
    severity: Severity  # the `shown_as` of the check's severity
    message: str
    why: str = ""
    detail: str = ""  # what is wrong in this one place
    line_text: str = ""  # the whole line on which the match starts; empty if it is about the whole file
    # The matched code without its layout. It recognises the finding after the code is moved or reformatted.
    identity: str = ""
    waiver_line: int = 0  # the line of the comment that waives the finding, or 0
    cell: tuple[int, int] | None = None  # in a notebook: the cell, and the line within it
    edit: Edit | None = None  # its fix
    corrected: str = ""  # the line as it would read after `edit`
    asks: bool = False  # whether the check's severity is ASK, so the user decides on an edit or command
    # If it is in a commit's message: the commit's id, or "" if that is yet to be made.
    commit: str | None = None

    @property
    def blocks(self) -> bool:
        return self.severity.blocks

    @property
    def reminds(self) -> bool:
        return self.severity.reminds

    @property
    def place(self) -> tuple[str, str, int, int]:
        """The check's id and the finding's start. These identify a finding within one version of the files."""
        return self.check, self.path, self.line, self.column

    @property
    def is_about_whole_file(self) -> bool:
        """True if it has no line to show, as when a file is misplaced or lacks something."""
        return not self.line_text

    @property
    def is_waived(self) -> bool:
        """True if a comment waives it."""
        return self.waiver_line != 0

    @property
    def full_message(self) -> str:
        """The message with its detail, reason and cell, for formats that have one field for them all."""
        lines = [self.message]
        if self.detail:
            lines.append(f"Here: {self.detail}")
        if self.why:
            lines.append(self.why)
        if self.cell:
            cell, line = self.cell
            lines.append(f"Cell {cell}, line {line}.")
        return "\n".join(lines)

    def sort_key(self) -> tuple[str, int, int, int, int, str, str]:
        """Return what findings are ordered by: their path and position, and then their check."""
        # Findings in commit messages all get the same key, so that a sort keeps them in their commits' order.
        if self.commit is not None:
            return "", 0, 0, 0, 0, "", ""
        return self.path, self.line, self.column, self.end_line, self.end_column, self.check, self.detail

    def to_plain(self) -> dict[str, Any]:
        """Return the finding as built-in types, for the cache."""
        return self._asdict() | {
            "severity": self.severity.value,
            "edit": tuple(self.edit) if self.edit else None,
        }

    @classmethod
    def from_plain(cls, fields: dict[str, Any]) -> Self:
        """Return the finding that `to_plain` turned into `fields`."""
        edit = Edit(*fields["edit"]) if fields["edit"] else None
        return cls(**fields)._replace(severity=Severity(fields["severity"]), edit=edit)


class Verdict(NamedTuple):
    """The result of running checks on a change, on whole files or on a command."""

    findings: Sequence[Finding] = ()
    waived: Sequence[Finding] = ()  # findings that a comment waives, or whose check is skipped
    problems: Sequence[str] = ()  # what could not be checked, and why
    file_count: int = 0  # how many were checked
    check_count: int = 0  # how many ran
    checks_not_run: int = 0  # in a run on whole files, those that need a change or a command
    binary_files: int = 0  # how many files were left out as binary or too large
    message_count: int = 0  # how many commit messages were checked
    failed_checks: Sequence[str] = ()  # the ids of the checks that a problem kept from finishing

    @property
    def blocks(self) -> bool:
        return any(finding.blocks for finding in self.findings)

    @property
    def exit_code(self) -> int:
        """2 if something could not be checked, or else 1 if a finding blocks, or else 0."""
        if self.problems:
            return 2
        return 1 if self.blocks else 0
