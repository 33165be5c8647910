"""`sync --check`."""

from dataclasses import dataclass

from tacitlint.core.project import Project
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.sync.plan import Plan, make_entry
from tacitlint.promote.sync.snapshot import Snapshot
from tacitlint.rules.lock import Outcome
from tacitlint.rules.wording import is_description


@dataclass
class Drift:
    """How the rules files and the checks differ from the lock."""

    plan: Plan  # as the lock has it
    errors: list[tuple[str, str]]  # each with the check or place that it is about
    new_rules: list[Lesson]


def find_drift(project: Project) -> Drift:
    """Compare the lock with the rules files. Nothing is drafted."""
    snapshot = Snapshot(project)
    plan = snapshot.empty_plan()
    errors, new_rules = [], []
    for lesson in snapshot.lessons:
        entry = snapshot.locked.get(lesson.digest)
        if entry is None and is_description(lesson.text, lesson.titles):
            entry = make_entry(lesson, Outcome.DESCRIPTION, "it gives no instruction")
        elif entry is None:
            entry = make_entry(lesson, Outcome.PENDING, "it is new since the last `tacitlint sync`")
            new_rules.append(lesson)
        lost = [name for name in entry.checks if name not in snapshot.installed]
        errors += [(name, f"is the check of {lesson.place}, and its file is gone") for name in lost]
        plan.rules.append((lesson, entry))
    in_use = {name for _, entry in plan.rules for name in entry.checks}
    for entry in snapshot.gone():
        orphans = [name for name in snapshot.present(entry) if name not in in_use]
        if not entry.stale:
            plan.kept.append(entry)
        if not entry.stale and entry.file not in snapshot.unreadable:
            text = f'enforces a rule that has changed or gone from {entry.file}: "{entry.text}"'
            errors += [(name, text) for name in orphans]
    snapshot.name_leftovers(plan)
    return Drift(plan, list(dict.fromkeys(errors)), new_rules)
