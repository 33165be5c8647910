"""`sync --check`: how the rules files and the checks differ from the lock.

The lock is the file `tacitlint.lock`. Each of its entries says what became of one statement of the rules files.
"""

from dataclasses import dataclass
from typing import NamedTuple

from tacitlint.core.project import Project
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.pipeline import NO_INSTRUCTION
from tacitlint.promote.sync.plan import Plan, PlannedRule, make_entry
from tacitlint.promote.sync.snapshot import Snapshot
from tacitlint.rules.lock import Outcome

NEW_RULE = "it is new since the last `tacitlint sync`"


class DriftError(NamedTuple):
    check_id: str
    complaint: str  # the rest of a sentence that starts with the check's id


@dataclass
class Drift:
    plan: Plan  # the rules with their outcomes from the lock
    errors: list[DriftError]
    new_rules: list[Lesson]


def find_drift(project: Project) -> Drift:
    """Compare the lock with the rules files and the check files. Nothing is drafted or written."""
    snapshot = Snapshot(project)
    plan = snapshot.plan_with_installed_checks()
    new_rules = []
    for lesson in snapshot.lessons:
        if lesson.digest in snapshot.entry_by_digest:
            entry = snapshot.entry_by_digest[lesson.digest]
        elif lesson.is_description:
            entry = make_entry(lesson, Outcome.DESCRIPTION, reason=NO_INSTRUCTION)
        else:
            entry = make_entry(lesson, Outcome.PENDING, NEW_RULE)
            new_rules.append(lesson)
        plan.rules.append(PlannedRule(lesson, entry))
    # An entry is marked stale once `sync` has seen that the rule is gone but was not allowed to remove the check.
    # A stale entry is not an error, so it is left out here.
    plan.unmatched_entries = [entry for entry in snapshot.entries_without_statement() if not entry.stale]
    errors = _checks_without_file(snapshot, plan) + _checks_without_rule(snapshot, plan)
    snapshot.report_broken_and_stale_checks(plan)  # adds stale entries, so it must come after the errors
    return Drift(plan, list(dict.fromkeys(errors)), new_rules)


def _checks_without_file(snapshot: Snapshot, plan: Plan) -> list[DriftError]:
    """Return an error for each check that the lock lists for a rule, but whose file is gone."""
    errors = []
    for lesson, entry in plan.rules:
        complaint = f"is the check of {lesson.place}, and its file is gone"
        errors += [
            DriftError(check_id, complaint) for check_id in entry.checks if check_id not in snapshot.installed
        ]
    return errors


def _checks_without_rule(snapshot: Snapshot, plan: Plan) -> list[DriftError]:
    """Return an error for each existing check whose rule is gone, unless another rule has that check too."""
    in_use = plan.checks_of_rules()
    errors = []
    for entry in plan.unmatched_entries:
        if entry.file in snapshot.unreadable:  # the rule may still be in the file
            continue
        complaint = f'enforces a rule that has changed or gone from {entry.file}: "{entry.text}"'
        orphans = [check_id for check_id in snapshot.existing_checks(entry) if check_id not in in_use]
        errors += [DriftError(check_id, complaint) for check_id in orphans]
    return errors
