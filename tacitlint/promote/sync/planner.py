"""Decide which checks to draft, keep and remove, so that they match the rules files.

The lock is the file `tacitlint.lock`. Each of its entries says what became of one statement of the rules files,
and is found by that statement's digest. Each statement is drafted as a `Lesson`. A statement is "pending" if it
has no check and is waiting for a model to read it.
"""

from dataclasses import replace

from tacitlint.core.project import Project
from tacitlint.core.schema import parse_toml
from tacitlint.lint import check_format, check_paths
from tacitlint.lint.check import Check
from tacitlint.llm.askers import Asker
from tacitlint.papercuts import ids
from tacitlint.papercuts.store import Store
from tacitlint.promote import check_file, installed
from tacitlint.promote.evidence.history import CheckOfLesson
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.near_checks import near_checks
from tacitlint.promote.pipeline import Pipeline, Result, outcome_of
from tacitlint.promote.proposal import Proposal
from tacitlint.promote.repository import Repository
from tacitlint.promote.sync.plan import Plan, PlannedRule, check_ids, make_entry
from tacitlint.promote.sync.snapshot import Snapshot
from tacitlint.rules.lock import Entry, Outcome


class Planner:
    """Makes one plan. A statement that occurs in several places is drafted once, for its first occurrence."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._snapshot = Snapshot(project)
        self._plan = self._snapshot.plan_with_installed_checks()
        # Both are by the statement's digest.
        self._lessons: dict[str, Lesson] = {}  # the first occurrence of each statement
        self._entries: dict[str, Entry] = {}  # the entries of the new lock that are decided so far
        for lesson in self._snapshot.lessons:
            self._lessons.setdefault(lesson.digest, lesson)

    def plan(self, asker: Asker | None) -> Plan:
        """Draft what is new or changed, and return all that would be written."""
        to_draft = []
        for digest, lesson in self._lessons.items():
            if entry := self._entry_to_keep(lesson, has_model=asker is not None):
                self._entries[digest] = entry
            else:
                to_draft.append(lesson)
        pipeline = Pipeline(self._project, asker)
        results = pipeline.run(
            to_draft,
            every_lesson=self._snapshot.lessons,
            existing_checks=self._checks_of_kept_entries(),
        )

        self._keep_entries_where_model_failed(results)
        self._keep_entries_without_statement(results)
        self._remove_unused_checks()  # first, so that new checks can reuse the freed ids
        for result in results:
            keeps_old_entry = result.lesson.digest in self._entries
            if not keeps_old_entry:
                self._entries[result.lesson.digest] = self._add_result(result)
        self._add_rules_to_plan()
        self._name_library_checks()

        plan = self._plan
        # A rule that spells out its check, as TOML or as a grep, needs no model.
        plan.unread_by_model = [
            result.lesson for result in results if not result.by_model and not result.is_written_by_person
        ]
        # A new check that reuses a freed id overwrites that file, which must then stay.
        plan.removals = [file for file in plan.removals if file not in plan.writes]
        self._snapshot.report_broken_and_stale_checks(plan)
        plan.notices += pipeline.notices
        if asker:
            plan.problems += asker.problems
        return plan

    def _entry_to_keep(self, lesson: Lesson, has_model: bool) -> Entry | None:
        """Return the statement's entry for the new lock, or None if the statement has to be drafted."""
        entry = self._snapshot.entry_by_digest.get(lesson.digest)
        if entry and entry.checks:
            existing_ids = self._snapshot.existing_checks(entry)
            if not existing_ids:  # the files of all its checks are gone
                return None
            are_unedited = all(map(self._snapshot.may_replace, existing_ids))
            if has_model and not entry.by_model and are_unedited:  # a model may draft better checks
                return None
            return replace(entry, checks=existing_ids)
        # The lock says that the rule should have a reminder, but lists none. The model can draft the reminder now.
        if entry and entry.outcome is Outcome.REMINDER and has_model:
            return None
        if entry and entry.by_model:  # a model read the statement and made no check, so do not ask again
            return entry
        return self._adopt_checks(lesson)

    def _adopt_checks(self, lesson: Lesson) -> Entry | None:
        """Return an entry for the installed checks that were drafted from the lesson, or None if there are none.

        A lesson can have checks without the lock listing them: after `promote --from`, or if the lock was lost.
        """
        adopted = [
            check
            for check in self._plan.checks.values()
            if check.lessons_file == lesson.file and installed.is_drafted_from(check, lesson)
        ]
        if not adopted:
            return None
        entry = make_entry(lesson, outcome_of(adopted), f"{adopted[0].file} checks it already")
        return replace(entry, checks=tuple(check.id for check in adopted))

    def _checks_of_kept_entries(self) -> list[CheckOfLesson]:
        """Return the checks of the rules that are not drafted again."""
        existing = {}
        for digest, entry in self._entries.items():
            for check_id in entry.checks:
                if check := self._plan.checks.get(check_id):
                    existing[check_id] = CheckOfLesson(check, self._lessons[digest])
        return list(existing.values())

    def _keep_entries_where_model_failed(self, results: list[Result]) -> None:
        """Keep the old lock entry of a rule that was drafted again, in two cases.

        Either the model has not answered yet, or none of its drafts is usable and the rule still has a check file.
        """
        for result in results:
            former = self._snapshot.entry_by_digest.get(result.lesson.digest)
            if former is None:  # the rule is new, or was reworded
                continue
            # If the model did answer, `by_model` becomes true, so that the next run does not ask again.
            kept = replace(former, by_model=result.by_model)
            existing_checks = self._snapshot.existing_checks(former)
            if result.is_unanswered:
                self._entries[result.lesson.digest] = kept
            elif result.has_no_usable_draft and existing_checks:
                self._entries[result.lesson.digest] = replace(kept, checks=existing_checks)

    def _keep_entries_without_statement(self, results: list[Result]) -> None:
        """Keep the entries whose statement was not found, but whose rule may still exist.

        Either the rule's file is unreadable, or the rule still has a check file, may have been reworded, and a
        model has yet to read the new wording.
        """
        for entry in self._snapshot.entries_without_statement():
            # An entry is stale if an earlier run has already concluded that its rule is gone.
            has_live_checks = not entry.stale and bool(self._snapshot.existing_checks(entry))
            if entry.file in self._snapshot.unreadable or (
                has_live_checks and _may_be_reworded(entry, results)
            ):
                self._plan.unmatched_entries.append(entry)

    def _remove_unused_checks(self) -> None:
        """Plan the removal of the unedited checks of rules that are gone, or are drafted anew."""
        in_use = check_ids([*self._entries.values(), *self._plan.unmatched_entries])
        in_old_lock = check_ids(self._snapshot.entries)
        for check_id in sorted(in_old_lock - in_use):
            if self._snapshot.may_replace(check_id):  # `sync` wrote it, and nobody has edited it
                self._plan.checks.pop(check_id, None)
                self._plan.removals.append(self._snapshot.installed[check_id].file)

    def _add_result(self, result: Result) -> Entry:
        """Plan the checks of a drafted rule, and return its entry."""
        if result.is_failed:  # the rule spells out a check, and that check is faulty
            self._plan.failures.append(f"{result.lesson.place}: {result.reason}.")
        if result.proposals:
            reason = f"drafted from {result.reason}"  # as in "drafted from its wording"
        elif result.is_unanswered:
            reason = "a model has yet to read it"
        else:
            reason = result.reason
        added_ids = [self._add_check(proposal) for proposal in result.proposals]
        entry = make_entry(result.lesson, result.outcome, reason)
        return replace(entry, checks=tuple(dict.fromkeys(added_ids)), by_model=result.by_model)

    def _add_check(self, proposal: Proposal) -> str:
        """Plan a check's file and return its id. If an equivalent check is in the plan, return its id instead."""
        plan = self._plan
        drafted = proposal.check._replace(severity=proposal.severity)
        for check_id, check in plan.checks.items():
            if installed.are_equivalent(check, drafted):
                return check_id
        check_id = self._choose_id(proposal)
        file = installed.file_of(self._snapshot.installed, self._project, check_id)
        text = check_file.render(proposal.file_table(), command=check_file.SYNC)
        plan.writes[file] = text
        plan.checks[check_id] = check_format.load(file, text.encode())
        if not proposal.severity.reminds:  # a reminder's findings are no mistakes
            plan.old_findings[check_id] = len(proposal.tree_verdict.findings)  # in the working tree today
        return check_id

    def _choose_id(self, proposal: Proposal) -> str:
        """Return a free id for a new check. The drafter has no say in it.

        Waivers refer to a check by its id, so a rule that is reworded or drafted again gets its former id
        back where possible. Otherwise the id is derived from the check's message.
        """
        taken = self._taken_ids()
        former_entry = self._snapshot.entry_by_digest.get(proposal.lesson.digest)
        # A reworded rule has a new digest and so no entry, but its old check may equal the new one.
        former_ids = self._ids_of_equivalent_checks(proposal.check._replace(severity=proposal.severity))
        if former_entry:
            former_ids += former_entry.checks
        for check_id in former_ids:
            # A lock that was edited by hand may hold an id such as `../a`, which must not become a path.
            if check_id not in taken and check_paths.is_valid_id(check_id):
                return check_id
        check_id = ids.derive(proposal.check.message, taken)
        while check_id in taken:  # even the longest id that the message gives is in use
            check_id += "-2"
        return check_id

    def _taken_ids(self) -> set[str]:
        """Return the ids of the kept and planned checks, and of the papercuts, since those may become checks."""
        taken = set(self._plan.checks)
        for check_id, existing in self._snapshot.installed.items():
            if existing.file not in self._plan.removals:
                taken.add(check_id)
        return taken | {papercut.id for papercut in Store.of(self._project).load()}

    def _ids_of_equivalent_checks(self, check: Check) -> list[str]:
        """Return the ids of the installed checks that are equivalent to `check`."""
        return [
            check_id
            for check_id, existing in self._snapshot.installed.items()
            if existing.check and installed.are_equivalent(existing.check, check)
        ]

    def _add_rules_to_plan(self) -> None:
        """Add every statement to the plan with its entry, and update the checks of those that have moved.

        A repeated statement's entry names its first file.
        """
        for lesson in self._snapshot.lessons:
            first_file = self._lessons[lesson.digest].file
            # A stale entry is one whose rule is gone. If the rule has come back, it is stale no longer.
            entry = replace(self._entries[lesson.digest], file=first_file, stale=False)
            self._plan.rules.append(PlannedRule(lesson, entry))
            self._follow_move(entry)

    def _name_library_checks(self) -> None:
        """For each pending rule, note in the plan which of the library's checks may enforce it."""
        repository = Repository(self._project)
        for lesson, entry in self._plan.rules:
            if entry.outcome is Outcome.PENDING:
                self._plan.library_checks[lesson] = near_checks(lesson, repository)

    def _follow_move(self, entry: Entry) -> None:
        """Plan to update `source` in the unedited checks of a rule that has moved to another file.

        A check skips its `source` file. Otherwise it would flag the rule itself, which quotes the mistake.
        """
        for check_id in filter(self._snapshot.may_replace, entry.checks):
            existing, check = self._snapshot.installed[check_id], self._plan.checks.get(check_id)
            # Several rules may share a check, so update the check only for the rule that it was drafted from.
            # `lessons_file` is the value of the check's `source` key.
            if check and check.lesson_digest == entry.digest and check.lessons_file != entry.file:
                table = parse_toml(existing.text.encode()) | {"source": entry.file}
                text = check_file.render(table, command=check_file.SYNC)
                self._plan.writes.setdefault(existing.file, text)  # a new draft for this file wins


def _may_be_reworded(entry: Entry, results: list[Result]) -> bool:
    """True if a rule that no model has read yet, in the same file, may be the new wording of an entry's rule."""
    in_same_file = [result for result in results if result.lesson.file == entry.file]
    if any(result.is_unanswered for result in in_same_file):  # a model was asked, and has not answered yet
        return True
    # In a run with no model, a rule is left pending. That fits only if the old wording needed a model too.
    return entry.by_model and any(result.outcome is Outcome.PENDING for result in in_same_file)
