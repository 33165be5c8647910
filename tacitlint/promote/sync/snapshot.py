"""The rules files, the lock and the check files as they stand."""

import os

from tacitlint.core.errors import UserError
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.promote import check_file, installed
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.sync.plan import COMMAND, Plan
from tacitlint.rules import discover, lock, statements
from tacitlint.rules.lock import Entry, Outcome


class Snapshot:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.entries = lock.read(project) or []
        self.installed = installed.read(project)
        discovery = discover.discover(project)
        self.unreadable = dict(discovery.unreadable)
        self.lessons: list[Lesson] = []
        for rules_file in discovery.files:
            try:
                self.lessons += map(Lesson.of_statement, statements.read(rules_file))
            except UserError as error:
                self.unreadable[rules_file.path] = f"{rules_file.path} could not be read: {error}."
        unlisted = {entry.file for entry in self.entries} - {file.path for file in discovery.files}
        for path in filter(self._is_ignored, sorted(unlisted)):
            self.unreadable[path] = f"{path} was not read, since git now ignores it. Its checks stay."
        self._discovery = discovery
        # A merge by union can leave two entries for one statement. The one that knows most counts.
        ranked = sorted(self.entries, key=lambda entry: (entry.by_model, bool(entry.checks)))
        self.locked = {entry.digest: entry for entry in ranked}

    def empty_plan(self) -> Plan:
        return Plan(
            files=[file.path for file in self._discovery.files if file.path not in self.unreadable],
            checks={name: found.check for name, found in self.installed.items() if found.check},
            problems=list(self.unreadable.values()),
            notices=list(self._discovery.skipped),
        )

    def _is_ignored(self, path: str) -> bool:
        project = self.project
        return (
            bool(project.git_dir)
            and os.path.isfile(project.path(path))
            and Git(project.root).is_ignored(path)
        )

    def gone(self) -> list[Entry]:
        """Return the entries whose statement is in no rules file now."""
        digests = {lesson.digest for lesson in self.lessons}
        return [entry for entry in self.entries if entry.digest not in digests]

    def is_ours(self, name: str) -> bool:
        """True for a check file that `sync` wrote and nobody has edited: the only sort that it replaces."""
        return name in self.installed and check_file.is_untouched(self.installed[name].text, COMMAND)

    def present(self, entry: Entry) -> tuple[str, ...]:
        """Return the ids of an entry's checks whose file exists."""
        return tuple(name for name in entry.checks if name in self.installed)

    def name_leftovers(self, plan: Plan) -> None:
        """Record the drafted checks that stay without a rule, and those of a rule that do not load."""
        in_use = {name for _, entry in plan.rules for name in entry.checks}
        for name in sorted(in_use & self.installed.keys() - plan.checks.keys()):
            plan.problems.append(
                f"{self.installed[name].file} does not load. `tacitlint test {name}` says why."
            )
        in_use |= {name for entry in plan.kept for name in entry.checks}
        once_in_use = {name for entry in self.entries for name in entry.checks}
        for name, check in plan.checks.items():
            text = self.installed[name].text if name in self.installed else ""
            is_from_rule = check_file.is_written_by(text, COMMAND) or (
                name in once_in_use and check.source and check_file.is_written_by(text, "promote")
            )
            if is_from_rule and name not in in_use:
                plan.kept.append(
                    Entry(
                        check.source or check.file, check.lesson or name, Outcome.CHECK, (name,), stale=True
                    )
                )
