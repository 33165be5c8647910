"""The rules files, the lock and the check files as they stand.

The lock is the file `tacitlint.lock`. Each of its entries says what became of one statement of the rules files.
"""

import os

from tacitlint.core.errors import UserError
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.lint.check import Check
from tacitlint.promote import check_file, installed
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.sync.plan import Plan, check_ids
from tacitlint.rules import discover, lock, statements
from tacitlint.rules.lock import Entry, Outcome


class Snapshot:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.entries = lock.read(project) or []  # None if there is no lock yet
        # git merges the lock by keeping both sides, which can leave two entries for one statement. Prefer an entry
        # from a model, and then an entry with checks. The better entry is sorted last, so it overwrites the other.
        best_last = sorted(self.entries, key=lambda entry: (entry.by_model, bool(entry.checks)))
        self.entry_by_digest = {entry.digest: entry for entry in best_last}
        self.installed = installed.read(project)
        self._discovery = discover.discover(project)
        self.unreadable = dict(self._discovery.unreadable)  # the error for each rules file that was not read
        self.lessons: list[Lesson] = []
        self._read_statements()
        self._mark_ignored_files_unreadable()
        self._mark_possible_imports_unreadable()

    def _read_statements(self) -> None:
        """Add each rules file's statements to `lessons`, or its error to `unreadable`."""
        for rules_file in self._discovery.files:
            try:
                self.lessons += map(Lesson.of_statement, statements.read(rules_file))
            except UserError as error:
                self.unreadable[rules_file.path] = f"{rules_file.path} could not be read: {error}."

    def _mark_ignored_files_unreadable(self) -> None:
        """Treat a rules file that is in the lock, but that git ignores, as unreadable and not as deleted."""
        if not self.project.git_dir:
            return
        for path in self._undiscovered_files():
            if Git(self.project.root).is_ignored(path):
                self.unreadable[path] = f"{path} was not read, since git now ignores it. Its checks stay."

    def _mark_possible_imports_unreadable(self) -> None:
        """If any rules file is unreadable, treat the lock's files that were not found as unreadable too.

        The unreadable file may import them, so their rules must not be taken for deleted.
        """
        if not self.unreadable:
            return
        for path in self._undiscovered_files():
            self.unreadable.setdefault(
                path, f"{path} was not read, but an unreadable file may import it. Its checks stay."
            )

    def _undiscovered_files(self) -> list[str]:
        """Return the rules files that are in the lock and still exist, but were not found this time."""
        undiscovered = {entry.file for entry in self.entries} - {file.path for file in self._discovery.files}
        return [path for path in sorted(undiscovered) if os.path.isfile(self.project.path(path))]

    def plan_with_installed_checks(self) -> Plan:
        """Return a plan with the installed checks and the problems met so far, but no rules yet."""
        return Plan(
            files=[file.path for file in self._discovery.files if file.path not in self.unreadable],
            checks={
                check_id: existing.check for check_id, existing in self.installed.items() if existing.check
            },
            problems=list(self.unreadable.values()),
            notices=list(self._discovery.skipped),
        )

    def entries_without_statement(self) -> list[Entry]:
        """Return the entries whose statement was not found. It may still exist, if its file could not be read."""
        digests = {lesson.digest for lesson in self.lessons}
        return [entry for entry in self.entries if entry.digest not in digests]

    def may_replace(self, check_id: str) -> bool:
        """True for a check file that `sync` wrote and nobody has edited."""
        existing = self.installed.get(check_id)
        return existing is not None and check_file.is_untouched(existing.text, check_file.SYNC)

    def existing_checks(self, entry: Entry) -> tuple[str, ...]:
        """Return the ids of an entry's checks whose file exists."""
        return tuple(check_id for check_id in entry.checks if check_id in self.installed)

    def report_broken_and_stale_checks(self, plan: Plan) -> None:
        """Add to `plan` a problem for each rule's check that does not load.

        Also add an entry marked `stale` to `plan.unmatched_entries` for each remaining check whose rule is gone.
        """
        for check_id in sorted(plan.checks_of_rules()):
            has_file, is_loaded = check_id in self.installed, check_id in plan.checks
            if has_file and not is_loaded:
                file = self.installed[check_id].file
                plan.problems.append(f"{file} does not load. `tacitlint test {check_id}` says why.")

        in_use = plan.checks_of_rules() | check_ids(plan.unmatched_entries)
        for check in plan.checks.values():
            if check.id not in in_use and self._came_from_a_rule(check):
                # If the check does not record its rule, the check's file and id stand in.
                file = check.lessons_file or check.file
                digest = check.lesson_digest or check.id
                plan.unmatched_entries.append(
                    Entry(file, digest, Outcome.CHECK, checks=(check.id,), stale=True)
                )

    def _came_from_a_rule(self, check: Check) -> bool:
        """True if `sync` wrote the check, or if `promote --from` did and `sync` has listed it in the lock."""
        existing = self.installed.get(check.id)
        if existing is None:  # the check is only planned, so its rule is still there
            return False
        if check_file.is_written_by(existing.text, check_file.SYNC):
            return True
        # `promote` records a check's `lessons_file` only with `--from`.
        if not check.lessons_file or not check_file.is_written_by(existing.text, check_file.PROMOTE):
            return False
        return check.id in check_ids(self.entries)
