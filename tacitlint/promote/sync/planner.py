"""Decide which checks to draft, keep and remove, so that they match the rules files."""

from dataclasses import replace

from tacitlint.core.project import Project
from tacitlint.core.schema import parse_toml
from tacitlint.lint import check_format
from tacitlint.llm.askers import Asker
from tacitlint.papercuts import ids
from tacitlint.papercuts.store import Store
from tacitlint.promote import check_file, installed
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.pipeline import Pipeline, Result
from tacitlint.promote.proposal import Proposal
from tacitlint.promote.sync.plan import COMMAND, Plan, make_entry
from tacitlint.promote.sync.snapshot import Snapshot
from tacitlint.rules.lock import Entry, Outcome


class Planner:
    def __init__(self, project: Project) -> None:
        self._now = Snapshot(project)
        self._plan = self._now.empty_plan()

    def plan(self, asker: Asker | None) -> Plan:
        """Draft what is new or changed, and return all that would be written."""
        first_of = {lesson.digest: lesson for lesson in reversed(self._now.lessons)}
        unique = [lesson for lesson in self._now.lessons if first_of[lesson.digest] is lesson]
        entries = {lesson.digest: entry for lesson in unique if (entry := self._settled(lesson, bool(asker)))}
        standing = [
            (check, first_of[digest])
            for digest, entry in entries.items()
            for name in entry.checks
            if (check := self._plan.checks.get(name)) and check.severity == "error"
        ]
        pipeline = Pipeline(self._now.project, asker)
        results = pipeline.run(
            [lesson for lesson in unique if lesson.digest not in entries], self._now.lessons, standing
        )
        for result in results:  # what the lock knows holds until a model does better
            former = self._now.locked.get(result.lesson.digest)
            if former and (result.is_unanswered or (result.is_botched and former.checks)):
                entries[result.lesson.digest] = replace(former, by_model=result.by_model)
        self._retire(entries, results)
        for result in results:
            if result.lesson.digest not in entries:
                entries[result.lesson.digest] = self._record(result)
        plan = self._plan
        for lesson in self._now.lessons:
            entry = replace(entries[lesson.digest], file=first_of[lesson.digest].file, stale=False)
            plan.rules.append((lesson, entry))
            self._follow_move(entry)
        plan.unread = [
            result.lesson for result in results if not result.by_model and not _is_explicit(result)
        ]
        plan.removals = [file for file in plan.removals if file not in plan.writes]
        self._now.name_leftovers(self._plan)
        plan.notices += pipeline.notices
        plan.problems += asker.problems if asker else []
        return plan

    def _settled(self, lesson: Lesson, has_model: bool) -> Entry | None:
        """Return the statement's entry if there is nothing to draft."""
        entry = self._now.locked.get(lesson.digest)
        if entry and entry.checks:
            present = self._now.present(entry)
            is_guess = has_model and not entry.by_model and all(map(self._now.is_ours, present))
            return replace(entry, checks=present) if present and not is_guess else None
        if entry and entry.by_model:
            return entry
        adopted = [  # as after `promote --from`, or when the lock was lost
            check
            for check in self._plan.checks.values()
            if check.source == lesson.file and installed.is_drafted_from(check, lesson)
        ]
        if adopted:
            names = tuple(check.id for check in adopted)
            return replace(
                make_entry(lesson, Outcome.CHECK, f"{adopted[0].file} checks it already"), checks=names
            )
        return None

    def _retire(self, settled: dict[str, Entry], results: list[Result]) -> None:
        """Plan the removal of the unedited checks of rules that are gone, or are drafted anew."""
        plan = self._plan
        waiting = {result.lesson.file for result in results if result.is_unanswered}
        pending = {result.lesson.file for result in results if result.outcome == Outcome.PENDING}
        for entry in self._now.gone():
            # A pending rule may be this one reworded, so its check stays until a model has read that.
            may_be_reworded = entry.file in waiting or (entry.by_model and entry.file in pending)
            if entry.file in self._now.unreadable or (
                may_be_reworded and self._now.present(entry) and not entry.stale
            ):
                plan.kept.append(entry)
        in_use = {name for entry in (*settled.values(), *plan.kept) for name in entry.checks}
        for name in sorted({name for entry in self._now.entries for name in entry.checks} - in_use):
            if self._now.is_ours(name):
                plan.checks.pop(name, None)
                plan.removals.append(self._now.installed[name].file)

    def _record(self, result: Result) -> Entry:
        if result.is_failed:
            self._plan.failures.append(f"{result.lesson.place}: {result.reason}.")
        former = self._now.locked.get(result.lesson.digest)
        names = [self._add_check(proposal, former.checks if former else ()) for proposal in result.proposals]
        reason = "a model has yet to read it" if result.is_unanswered else result.reason
        entry = make_entry(result.lesson, result.outcome, f"drafted from {reason}" if names else reason)
        return replace(entry, checks=tuple(dict.fromkeys(names)), by_model=result.by_model)

    def _add_check(self, proposal: Proposal, former_names: tuple[str, ...]) -> str:
        """Plan a check's file and return its id, which is never a name that the drafter chose."""
        plan = self._plan
        for name, check in plan.checks.items():
            if installed.are_twins(check, proposal.check):
                return name
        staying = {name for name, found in self._now.installed.items() if found.file not in plan.removals}
        taken = (
            staying | plan.checks.keys() | {papercut.id for papercut in Store.of(self._now.project).load()}
        )
        # Waivers name a check by its id, so a rule that is reworded or drafted again keeps it.
        twins = [
            name
            for name, found in self._now.installed.items()
            if found.check and installed.are_twins(found.check, proposal.check)
        ]
        former_names = (*twins, *former_names)
        name = next(
            (name for name in former_names if name not in taken and check_format.ID.fullmatch(name)), ""
        )
        name = name or ids.derive(proposal.check.message, taken)
        while name in taken:
            name = f"{name}-2"
        file = (
            self._now.installed[name].file
            if name in self._now.installed
            else f"{self._now.project.checks}/{name}.toml"
        )
        plan.writes[file] = check_file.render(proposal.file_table(), COMMAND)
        plan.checks[name] = check_format.load(file, plan.writes[file].encode())
        plan.old_findings[name] = len(proposal.tree.findings)
        return name

    def _follow_move(self, entry: Entry) -> None:
        """Point a check at its rule's new file, which quotes the mistake and so must not be checked."""
        for name in filter(self._now.is_ours, entry.checks):
            found, check = self._now.installed[name], self._plan.checks.get(name)
            if check and check.lesson == entry.digest and check.source != entry.file:
                table = parse_toml(found.text.encode()) | {"source": entry.file}
                self._plan.writes.setdefault(found.file, check_file.render(table, COMMAND))


def _is_explicit(result: Result) -> bool:
    return result.is_failed or any(proposal.draft.is_explicit for proposal in result.proposals)
