"""`sync`: make the checks match the rules files. A plan is made first, and then written."""

import os
from dataclasses import dataclass, field, replace

from tacitlint.core import files, home, secrets
from tacitlint.core.errors import Problem
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.core.schema import parse_toml
from tacitlint.lint import loader
from tacitlint.lint.check import Check
from tacitlint.llm.askers import Asker
from tacitlint.papercuts import fields, ids
from tacitlint.papercuts.store import Store
from tacitlint.promote import check_file, installed
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.pipeline import Pipeline, Result
from tacitlint.promote.proposal import Proposal
from tacitlint.rules import discover, lock, statements
from tacitlint.rules.lock import Entry, Outcome
from tacitlint.rules.wording import is_description

_COMMAND = "sync"
_EXCERPT = 60
_MAX_REASON = 300


@dataclass
class Plan:
    files: list[str] = field(default_factory=list)
    rules: list[tuple[Lesson, Entry]] = field(default_factory=list)  # every statement, in its file's order
    kept: list[Entry] = field(default_factory=list)  # entries with no statement now, which stay in the lock
    checks: dict[str, Check] = field(default_factory=dict)  # as they will be, by id
    old_findings: dict[str, int] = field(default_factory=dict)  # of the checks drafted in this run
    writes: dict[str, str] = field(default_factory=dict)  # the text of each check file
    removals: list[str] = field(default_factory=list)
    unread: list[Lesson] = field(default_factory=list)  # what a model has yet to read
    failures: list[str] = field(default_factory=list)  # checks that a rule spells out, and that are wrong
    problems: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


@dataclass
class Drift:
    """How the rules files and the checks differ from the lock."""

    plan: Plan  # as the lock has it
    errors: list[tuple[str, str]]  # each with the check or place that it is about
    new_rules: list[Lesson]


class Sync:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._entries = lock.read(project) or []
        self._installed = installed.read(project)
        discovery = discover.discover(project)
        self._unreadable = dict(discovery.unreadable)
        self._lessons: list[Lesson] = []
        for rules_file in discovery.files:
            try:
                self._lessons += map(Lesson.of_statement, statements.read(rules_file))
            except Problem as error:
                self._unreadable[rules_file.path] = f"{rules_file.path} could not be read: {error}."
        for path in filter(
            self._is_ignored,
            {entry.file for entry in self._entries} - {file.path for file in discovery.files},
        ):
            self._unreadable[path] = f"{path} was not read, since git now ignores it. Its checks stay."
        self._plan = Plan(
            files=[file.path for file in discovery.files if file.path not in self._unreadable],
            checks={name: found.check for name, found in self._installed.items() if found.check},
            problems=list(self._unreadable.values()),
            notices=discovery.skipped,
        )
        # A merge by union can leave two entries for one statement. The one that knows most counts.
        ranked = sorted(self._entries, key=lambda entry: (entry.by_model, bool(entry.checks)))
        self._locked = {entry.digest: entry for entry in ranked}

    def drift(self) -> Drift:
        """Compare the lock with the rules files. Nothing is drafted."""
        errors, new_rules = [], []
        for lesson in self._lessons:
            entry = self._locked.get(lesson.digest)
            if entry is None and is_description(lesson.text, lesson.titles):
                entry = _entry(lesson, Outcome.DESCRIPTION, "it gives no instruction")
            elif entry is None:
                entry = _entry(lesson, Outcome.PENDING, "it is new since the last `tacitlint sync`")
                new_rules.append(lesson)
            lost = [name for name in entry.checks if name not in self._installed]
            errors += [(name, f"is the check of {lesson.place}, and its file is gone") for name in lost]
            self._plan.rules.append((lesson, entry))
        in_use = {name for _, entry in self._plan.rules for name in entry.checks}
        for entry in self._gone():
            orphans = [name for name in self._present(entry) if name not in in_use]
            if not entry.stale:
                self._plan.kept.append(entry)
            if not entry.stale and entry.file not in self._unreadable:
                text = f'enforces a rule that has changed or gone from {entry.file}: "{entry.text}"'
                errors += [(name, text) for name in orphans]
        self._name_leftovers()
        return Drift(self._plan, list(dict.fromkeys(errors)), new_rules)

    def plan(self, asker: Asker | None) -> Plan:
        """Draft what is new or changed, and return all that would be written."""
        first_of = {lesson.digest: lesson for lesson in reversed(self._lessons)}
        unique = [lesson for lesson in self._lessons if first_of[lesson.digest] is lesson]
        entries = {lesson.digest: entry for lesson in unique if (entry := self._settled(lesson, bool(asker)))}
        standing = [
            (check, first_of[digest])
            for digest, entry in entries.items()
            for name in entry.checks
            if (check := self._plan.checks.get(name)) and check.severity == "error"
        ]
        pipeline = Pipeline(self._project, asker)
        results = pipeline.run(
            [lesson for lesson in unique if lesson.digest not in entries], self._lessons, standing
        )
        for result in results:  # what the lock knows holds until a model does better
            former = self._locked.get(result.lesson.digest)
            if former and (result.is_unanswered or (result.is_botched and former.checks)):
                entries[result.lesson.digest] = replace(former, by_model=result.by_model)
        self._retire(entries, results)
        for result in results:
            if result.lesson.digest not in entries:
                entries[result.lesson.digest] = self._record(result)
        plan = self._plan
        for lesson in self._lessons:
            entry = replace(entries[lesson.digest], file=first_of[lesson.digest].file, stale=False)
            plan.rules.append((lesson, entry))
            self._follow_move(entry)
        plan.unread = [
            result.lesson for result in results if not result.by_model and not _is_explicit(result)
        ]
        plan.removals = [file for file in plan.removals if file not in plan.writes]
        self._name_leftovers()
        plan.notices += pipeline.notices
        plan.problems += asker.problems if asker else []
        return plan

    def _is_ignored(self, path: str) -> bool:
        project = self._project
        return (
            bool(project.git_dir)
            and os.path.isfile(project.path(path))
            and Git(project.root).is_ignored(path)
        )

    def _gone(self) -> list[Entry]:
        digests = {lesson.digest for lesson in self._lessons}
        return [entry for entry in self._entries if entry.digest not in digests]

    def _is_ours(self, name: str) -> bool:
        """True for a check file that `sync` wrote and nobody has edited: the only sort that it replaces."""
        return name in self._installed and check_file.is_untouched(self._installed[name].text, _COMMAND)

    def _settled(self, lesson: Lesson, has_model: bool) -> Entry | None:
        """Return the statement's entry if there is nothing to draft."""
        entry = self._locked.get(lesson.digest)
        if entry and entry.checks:
            present = self._present(entry)
            is_guess = has_model and not entry.by_model and all(map(self._is_ours, present))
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
                _entry(lesson, Outcome.CHECK, f"{adopted[0].file} checks it already"), checks=names
            )
        return None

    def _retire(self, settled: dict[str, Entry], results: list[Result]) -> None:
        """Plan the removal of the unedited checks of rules that are gone, or are drafted anew."""
        plan = self._plan
        waiting = {result.lesson.file for result in results if result.is_unanswered}
        pending = {result.lesson.file for result in results if result.outcome == Outcome.PENDING}
        for entry in self._gone():
            # A pending rule may be this one reworded, so its check stays until a model has read that.
            may_be_reworded = entry.file in waiting or (entry.by_model and entry.file in pending)
            if entry.file in self._unreadable or (
                may_be_reworded and self._present(entry) and not entry.stale
            ):
                plan.kept.append(entry)
        in_use = {name for entry in (*settled.values(), *plan.kept) for name in entry.checks}
        for name in sorted({name for entry in self._entries for name in entry.checks} - in_use):
            if self._is_ours(name):
                plan.checks.pop(name, None)
                plan.removals.append(self._installed[name].file)

    def _present(self, entry: Entry) -> tuple[str, ...]:
        return tuple(name for name in entry.checks if name in self._installed)

    def _name_leftovers(self) -> None:
        """Record the drafted checks that stay without a rule, and those of a rule that do not load."""
        plan = self._plan
        in_use = {name for _, entry in plan.rules for name in entry.checks}
        for name in sorted(in_use & self._installed.keys() - plan.checks.keys()):
            plan.problems.append(
                f"{self._installed[name].file} does not load. `tacitlint test {name}` says why."
            )
        in_use |= {name for entry in plan.kept for name in entry.checks}
        once_in_use = {name for entry in self._entries for name in entry.checks}
        for name, check in plan.checks.items():
            text = self._installed[name].text if name in self._installed else ""
            is_from_rule = check_file.is_written_by(text, _COMMAND) or (
                name in once_in_use and check.source and check_file.is_written_by(text, "promote")
            )
            if is_from_rule and name not in in_use:
                plan.kept.append(
                    Entry(
                        check.source or check.file, check.lesson or name, Outcome.CHECK, (name,), stale=True
                    )
                )

    def _record(self, result: Result) -> Entry:
        if result.is_failed:
            self._plan.failures.append(f"{result.lesson.place}: {result.reason}.")
        former = self._locked.get(result.lesson.digest)
        names = [self._add_check(proposal, former.checks if former else ()) for proposal in result.proposals]
        reason = "a model has yet to read it" if result.is_unanswered else result.reason
        entry = _entry(result.lesson, result.outcome, f"drafted from {reason}" if names else reason)
        return replace(entry, checks=tuple(dict.fromkeys(names)), by_model=result.by_model)

    def _add_check(self, proposal: Proposal, former_names: tuple[str, ...]) -> str:
        """Plan a check's file and return its id, which is never a name that the drafter chose."""
        plan = self._plan
        for name, check in plan.checks.items():
            if installed.are_twins(check, proposal.check):
                return name
        staying = {name for name, found in self._installed.items() if found.file not in plan.removals}
        taken = staying | plan.checks.keys() | {papercut.id for papercut in Store.of(self._project).load()}
        # Waivers name a check by its id, so a rule that is reworded or drafted again keeps it.
        twins = [
            name
            for name, found in self._installed.items()
            if found.check and installed.are_twins(found.check, proposal.check)
        ]
        former_names = (*twins, *former_names)
        name = next((name for name in former_names if name not in taken and loader.ID.fullmatch(name)), "")
        name = name or ids.derive(proposal.check.message, taken)
        while name in taken:
            name = f"{name}-2"
        file = (
            self._installed[name].file if name in self._installed else f"{self._project.checks}/{name}.toml"
        )
        plan.writes[file] = check_file.render(proposal.file_table(), _COMMAND)
        plan.checks[name] = loader.load(file, plan.writes[file].encode())
        plan.old_findings[name] = len(proposal.tree.findings)
        return name

    def _follow_move(self, entry: Entry) -> None:
        """Point a check at its rule's new file, which quotes the mistake and so must not be checked."""
        for name in filter(self._is_ours, entry.checks):
            found, check = self._installed[name], self._plan.checks.get(name)
            if check and check.lesson == entry.digest and check.source != entry.file:
                table = parse_toml(found.text.encode()) | {"source": entry.file}
                self._plan.writes.setdefault(found.file, check_file.render(table, _COMMAND))


def write(project: Project, plan: Plan) -> None:
    """Write the checks, and the lock last: after a kill, the next run finds them and goes on."""
    entries = [entry for _, entry in plan.rules] + plan.kept
    if not entries and lock.read(project) is None:
        return
    with home.lock(f"sync {project.root}"):
        project.opt_in()
        for file, text in plan.writes.items():
            files.write_text(project.path(file), text)
        for file in plan.removals:
            files.remove(project.path(file))
        lock.write(project, entries)


def _entry(lesson: Lesson, outcome: Outcome, reason: str) -> Entry:
    text = secrets.without_tokens(fields.one_line(lesson.text))
    excerpt = text if len(text) <= _EXCERPT else text[: _EXCERPT - 1] + "…"
    return Entry(
        lesson.file, lesson.digest, outcome, text=excerpt, reason=secrets.without_tokens(reason)[:_MAX_REASON]
    )


def _is_explicit(result: Result) -> bool:
    return result.is_failed or any(proposal.draft.is_explicit for proposal in result.proposals)
