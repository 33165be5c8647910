"""Decide whether a mined ban on code may block, may only warn, or is dropped.

A ban is a lesson such as "Use `new()`, not `old()`", with a check that finds `old()`. Those two are its new form
and its old form. Its sources are the commits, sessions and reviews that made or asked for that fix. The decision
rests on the sources, and on what the project still does with the old form.
"""

from collections.abc import Container, Sequence
from functools import cached_property

from tacitlint.core import globs
from tacitlint.core.finding import Finding
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.core.schema import Table
from tacitlint.core.severity import Severity
from tacitlint.learn.code_changes import definitions, fixes, renames
from tacitlint.learn.code_changes.definitions import Definition
from tacitlint.learn.mining.tally import MinedLesson
from tacitlint.learn.proposed_lesson import ProposedLesson
from tacitlint.lint import check_format
from tacitlint.lint.check import Check
from tacitlint.lint.engine import Engine
from tacitlint.papercuts.sources import SourceKind
from tacitlint.promote.drafters import vocabulary
from tacitlint.promote.repository import Repository

_MIN_SOURCES_TO_BLOCK = 3
_WIDE_USE_PER_SOURCE = 5  # with more uses left than this for each source, the old form is ordinary code
_SOURCES_PER_LEFTOVER = 2  # a ban that blocks needs this many sources for each use that is left


def weigh(
    project: Project, bans: Sequence[MinedLesson], seen_identities: Container[str]
) -> dict[str, ProposedLesson | None]:
    """Map each ban's identity to its lesson, whose check blocks or only warns, or to None if the ban is dropped.

    `seen_identities` has the identity of every mined lesson, even one with a single source. It shows whether the
    opposite of a fix was made too.
    """
    if not bans:
        return {}
    repository = Repository(project)
    tables = [_in_scope_of_sources(mined) for mined in bans]
    # These checks serve only to find the old forms in the working tree, so their names and message are dummies.
    checks = [
        check_format.compile_table(f"ban-{number}.toml", table | {"message": "Mined."})
        for number, table in enumerate(tables)
    ]
    verdict = Engine().scan(repository.check_set(checks), project.root, repository.paths, cache_name="mined")
    weighed = {}
    for mined, table, check in zip(bans, tables, checks, strict=True):
        findings = [finding for finding in verdict.findings if finding.check == check.id]
        ban = _Ban(repository, mined, check, findings)
        is_reversed = fixes.reverse_identity(mined.proposed) in seen_identities
        weighed[mined.proposed.identity] = ban.as_lesson(table, is_reversed)
    return weighed


def _in_scope_of_sources(mined: MinedLesson) -> Table:
    """Return the table of the lesson's check.

    A fix in a test file gives a check whose `paths` limit it to tests. If any source's check has no such limit, the
    limit is removed.
    """
    table = dict(mined.proposed.check or {})
    checks = [evidence.proposed.check for evidence in mined.sources.values() if evidence.proposed.check]
    if not all("paths" in check for check in checks):
        table.pop("paths", None)
    return table


class _Ban:
    """A mined ban, and what its check finds in the working tree."""

    def __init__(
        self, repository: Repository, mined: MinedLesson, check: Check, findings: list[Finding]
    ) -> None:
        self._repository = repository
        self._mined = mined
        self._check = check
        self._findings = findings
        self._old = mined.proposed.subject.removesuffix("()")
        self._new = mined.proposed.new_name
        self._is_library_name = vocabulary.is_library_name(self._old, mined.proposed.language)
        # The old form may also be an argument of a library's function, such as `verify=False`. Such a ban has a
        # `[python]` check, a kind that is mined only for libraries.
        self._is_of_library = self._is_library_name or check.kind == "python"

    def as_lesson(self, table: Table, is_reversed: bool) -> ProposedLesson | None:
        """Return the lesson with `table` as its check, or None if the ban is to be dropped.

        The check skips the `_defining_files`, where the old form may be needed.
        It only warns if there is a doubt, such as that the opposite change was made too (`is_reversed`).
        """
        if self._is_ordinary_edit or self._is_rename or self._is_outdated:
            return None
        if excluded := [f"!/{globs.escape(path)}" for path in self._defining_files]:
            table = table | {"paths": table.get("paths", []) + excluded}
        doubt = "The opposite change was made too." if is_reversed else self._doubt()
        if doubt:
            table = table | {"severity": Severity.WARNING.value, "demoted": doubt}
        return self._mined.proposed._replace(check=table)

    def _doubt(self) -> str | None:
        """Return the reason why the ban should only warn, or None if it may block."""
        source_count = len(self._mined.sources)
        if len(self._uses) > self._leftovers_allowed:
            return f"The project still has the old form, which may be right, as in {self._uses[0].path}."
        if later_use := self._use_added_since_fixes_began():
            return f"The project went on adding the old form after the fixes began, as in {later_use.path}."
        if self._is_known_wrong:
            return None
        if source_count < _MIN_SOURCES_TO_BLOCK:
            return f"{source_count} sources do not show that the old form is wrong everywhere."
        if self._swaps_functions:
            return "Nothing marks the old name as deprecated, so it may have right uses beside the new one."
        if self._old.startswith(("==", "!=")):
            return "The loose comparison may be meant, as in a query or a test for both null and undefined."
        if self._may_be_gone:
            return "The project neither defines nor uses the old name, so this may have been a rename."
        if not self._has_new_form:
            return "The project does not have the new form."
        return None

    @property
    def _leftovers_allowed(self) -> int:
        """How many uses of the old form may be left if the ban is to block."""
        source_count = len(self._mined.sources)
        if self._is_known_wrong:
            return source_count * _WIDE_USE_PER_SOURCE
        # A library's function has legitimate uses. A use that all the fixes left alone is probably legitimate.
        return 0 if self._is_of_library else source_count // _SOURCES_PER_LEFTOVER

    @property
    def _is_ordinary_edit(self) -> bool:
        """True if the old form is in wide use, is not known to be wrong, and no person has spoken against it."""
        # Any other source is a review or a note, in which a person asked for the fix.
        is_asked_for = not all(
            SourceKind.COMMIT.includes(source) or SourceKind.SESSION.includes(source)
            for source in self._mined.sources
        )
        return self._is_in_wide_use and not self._is_known_wrong and not is_asked_for

    @property
    def _is_outdated(self) -> bool:
        """True if the lesson is from commits alone, and its old name or its new form has since left the project.

        A ban on a form that is known to be wrong is never outdated.
        """
        is_from_history = all(map(SourceKind.COMMIT.includes, self._mined.sources))
        if not is_from_history or self._is_known_wrong:
            return False
        return self._may_be_gone or not self._has_new_form

    @property
    def _may_be_gone(self) -> bool:
        """True if the project neither uses nor defines the old name, and the name is not from a library."""
        return not (self._findings or self._is_of_library or self._old_definitions)

    @property
    def _swaps_functions(self) -> bool:
        """True if the fix replaces one function or library name with another, such as `json.load` with `json.loads`."""
        is_call = self._mined.proposed.subject.endswith("()")
        return (is_call or self._is_library_name) and self._new != self._old

    @cached_property
    def _has_new_form(self) -> bool:
        """True if the new name stands in some file of the check's languages."""
        return bool(definitions.files_with(self._repository, self._check, self._new))

    @property
    def _is_in_wide_use(self) -> bool:
        return len(self._uses) > _WIDE_USE_PER_SOURCE * len(self._mined.sources)

    @property
    def _is_known_wrong(self) -> bool:
        """True if the old form is deprecated or unsafe. If the project defines the name, its definitions decide."""
        if self._old_definitions:
            return all(definition.is_deprecated for definition in self._old_definitions)
        return vocabulary.is_discouraged(self._old, self._mined.proposed.language)

    @property
    def _is_rename(self) -> bool:
        """True if the project renamed or moved the old name. Code with that name then fails, and needs no check."""
        if self._findings or self._is_of_library or self._is_known_wrong:
            return False
        return renames.is_redefined(self._old_definitions, self._new_definitions)

    @cached_property
    def _old_definitions(self) -> list[Definition]:
        return [] if self._is_of_library else definitions.find(self._repository, self._check, self._old)

    @cached_property
    def _new_definitions(self) -> list[Definition]:
        if vocabulary.is_library_name(self._new, self._mined.proposed.language):
            return []
        return definitions.find(self._repository, self._check, self._new)

    @cached_property
    def _defining_files(self) -> list[str]:
        """The files that have a finding and also define the old or the new function.

        In such a file, one of the two functions often wraps the other.
        """
        defining = {definition.path for definition in self._old_definitions + self._new_definitions}
        return sorted(defining & {finding.path for finding in self._findings})

    @cached_property
    def _uses(self) -> list[Finding]:
        """The findings that are real uses of the old form.

        A definition of the old name does not count. If a file that defines the old or the new function has only one
        call, that call does not count either: it is probably one function wrapping the other.
        """
        defined_at = {(definition.path, definition.line) for definition in self._old_definitions}
        uses = [finding for finding in self._findings if (finding.path, finding.line) not in defined_at]
        paths = [use.path for use in uses]
        return [use for use in uses if use.path not in self._defining_files or paths.count(use.path) > 1]

    def _use_added_since_fixes_began(self) -> Finding | None:
        """Return a use of the old form that was added after the earliest commit with the fix, or None.

        Only the sources that are commits count, since the others have no date.
        """
        commit_sources = filter(SourceKind.COMMIT.includes, self._mined.sources)
        commit_ids = [source.split()[-1] for source in commit_sources]  # a source is like "commit 44ee1776ab"
        git = Git(self._repository.project.root)
        commits = git.commits(commit_ids) if self._uses else []
        if not commits:
            return None
        first_fix = min(commits, key=lambda commit: commit.time)
        versions = git.versions_of_files({use.path for use in self._uses}, [first_fix.id])
        # There is no version if none of the files existed yet.
        old_text_by_path = versions[0] if versions else {}
        for use in self._uses:
            if use.line_text.strip() not in old_text_by_path.get(use.path, ""):
                return use
        return None
