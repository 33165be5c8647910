"""The interface between the engine and a kind of check."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Protocol

from tacitlint.core.change import Change
from tacitlint.core.schema import Key, Table
from tacitlint.core.severity import Severity
from tacitlint.lint.check import STATE, Check
from tacitlint.lint.fix.replacement import Replacement
from tacitlint.lint.prefilter import Needs, Tokens
from tacitlint.lint.source import Source


class Compiled(NamedTuple):
    """The fields of a `Check` that its kind decides. Nothing modifies them, so the defaults can be shared."""

    # What the kind needs to run the check, as a dict of built-in types. The kind's module declares it as
    # `Spec`. Other code knows only its `fix` key, through `Check.has_fix` and `Check.without_fix`.
    spec: Any
    # What the check looks at: a file's state, one file's change, the whole change, a command or a message.
    judges: str = STATE
    # The grammar for each file suffix that the check applies to. Empty for a check on any file.
    grammars: dict[str, str] = {}  # noqa: RUF012
    # What a text must hold for the check to match, and whether to look for that without regard to case.
    needs: Needs = []  # noqa: RUF012
    tokens: Tokens = []  # noqa: RUF012
    folds_case: bool = False
    # False if the check is about paths, so that it also applies to binary files and to files of lessons.
    reads_text: bool = True
    # False if it is normal for the check to cover no file.
    expects_files: bool = True
    # True if no edit to an existing file can give a new finding, as when the check is about adding a file.
    ignores_modifications: bool = False
    # For a check on commands: the folder that a command must run in, if any.
    within: str | None = None
    # True for another tool's rule, which must act as it does there. Its examples are whole files, and its
    # fixes are made as written.
    is_imported_rule: bool = False


class Hit(NamedTuple):
    """A range of characters that a check objects to. An empty range at 0 is about the file as a whole."""

    start: int = 0
    end: int = 0
    detail: str = ""
    # True if the matched text may be a mere word, so that the whole line is needed to tell hits apart.
    is_identified_by_line: bool = False
    fix: Replacement | None = None
    message: str = ""  # overrides the check's message, for example to fill in its metavariables

    @property
    def is_whole_file(self) -> bool:
        """True if the hit is about the file as a whole, which is written as the empty range at 0."""
        # A regex can match the empty range at 0 too. Such a hit is identified by its line, and is about line 1.
        return self.end == 0 and not self.is_identified_by_line


class Kind(Protocol):
    """A kind of check. A subclass overrides the defaults that do not fit it."""

    # For the reference and the JSON schema: what the kind finds, and the keys of its table.
    summary: str
    keys: Mapping[str, Key]

    default_severity: Severity = Severity.ERROR
    # Whether a check must have `bad` and `good` examples.
    needs_examples: bool = True
    # A key of the kind's table that makes the examples optional for a check that sets it.
    key_that_waives_examples: str | None = None
    # Whether the kind judges commands. If so, `compile` returns `judges=COMMAND`, and a check is scoped by
    # the key `within` instead of `paths`.
    is_about_commands: bool = False
    # Whether it matches syntax trees. If so, an example that is a fragment is wrapped in code to parse.
    matches_syntax: bool = False
    # Whether a finding is about what a file lacks, not about something that the file contains.
    finds_absence: bool = False
    # Whether `paths` may name files that should not exist. If so, a missing folder in `paths` is not a mistake.
    may_forbid_paths: bool = False
    # Whether a change to `paths` must come with a change to other files, the "partners". If so, a partner
    # counts even if it is exempt from checking, and how often the check fires in history is also measured
    # against only the commits that touch `paths`.
    has_partners: bool = False
    # Whether a fix may add or remove Python imports.
    fix_edits_imports: bool = False

    def compile(self, table: Table) -> Compiled:
        """Compile the kind's table, or raise a UserError if it is wrong.

        The table has already been validated against `keys`, and missing keys hold their defaults.
        """

    def validate_paths(self, spec: Any, paths: list[str]) -> None:
        """Raise a UserError if the check's `paths` do not suit the kind."""
        return

    def depends_on_language(self, check: Check) -> bool:
        """True if the check's result on an example depends on which language the example is read as."""
        return bool(check.grammars)

    def find_in_source(self, check: Check, source: Source) -> Iterable[Hit]:
        """Return the hits in a file, a command line or a message, for checks on `STATE`, `COMMAND` or `MESSAGE`."""
        return ()

    def find_in_change(self, check: Check, change: Change) -> Iterable[tuple[Source, Hit]]:
        """Return each hit with its file. It is called for checks on `FILE_CHANGE` or `WHOLE_CHANGE`."""
        return ()
