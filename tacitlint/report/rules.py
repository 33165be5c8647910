"""Tell how each rule and papercut is enforced. For one that no check enforces (`Status.LEFT`), tell why."""

from typing import NamedTuple

from tacitlint.core import redact
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.core.severity import Severity
from tacitlint.library import nearest
from tacitlint.lint import check_paths
from tacitlint.lint.check import CheckSet
from tacitlint.papercuts import fields
from tacitlint.papercuts.papercut import Papercut
from tacitlint.papercuts.state import State
from tacitlint.papercuts.store import Store
from tacitlint.promote import check_origin, installed
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.sync import broken_rules
from tacitlint.promote.sync.drift import NEW_RULE, find_drift
from tacitlint.report.figures import Rule, Status
from tacitlint.rules.lock import Entry, Outcome

_STATUS_BY_SEVERITY = {
    Severity.ERROR: Status.BLOCKS,
    Severity.ASK: Status.ASKS,
    Severity.WARNING: Status.WARNS,
    Severity.REMINDER: Status.REMINDS,
    Severity.OFF: Status.LEFT,
}
_CHECK_IS_GONE = "its check is gone"
_REASON_BY_OUTCOME = {
    Outcome.PENDING: "a model has yet to read it",
    Outcome.REMINDER: "its reminder has yet to be drafted",
    Outcome.GENERAL: "it takes judgement",
    Outcome.CHECK: _CHECK_IS_GONE,
}
_REASON_BY_STATE = {
    State.OPEN: "it is an open papercut",
    State.BACKLOG: "it is in the backlog",
    State.ADVICE: "no check could be made of it",
    State.PROMOTED: _CHECK_IS_GONE,
}


class Rules(NamedTuple):
    rules: list[Rule]  # the strongest first, and then the most hit
    problems: list[str]  # what could not be read, so that some rules may be missing


def read(project: Project, checks: CheckSet) -> Rules:
    """Return the project's rules and papercuts, each with how `checks` enforce it."""
    reader = _Reader(project, checks)
    for add in (reader.add_rules, reader.add_papercuts):
        try:
            add()
        except UserError as error:  # such as a damaged lock
            reader.problems.append(str(error))
    rules = sorted(reader.rules, key=lambda rule: (list(Status).index(rule.status), -rule.hits))
    return Rules(rules, reader.problems)


class _Reader:
    def __init__(self, project: Project, checks: CheckSet) -> None:
        self.rules: list[Rule] = []
        self.problems: list[str] = []
        self._project = project
        self._loaded = {check.id: check for check in checks.checks}
        self._ids_with_file = set(check_paths.files_by_id(project))

    def add_rules(self) -> None:
        """Add each rule of the rules files once. Statements that only describe the project are skipped."""
        plan = find_drift(self._project).plan
        self.problems += plan.problems
        log = Store.of(self._project).log
        hits_by_digest = log.hits_by_rule()
        seen_digests = set()
        for rule in plan.rules:
            digest = rule.lesson.digest
            if digest in seen_digests or rule.entry.outcome is Outcome.DESCRIPTION:
                continue
            seen_digests.add(digest)
            # The lock's entry lacks checks that did not come from `sync`, such as mined ones.
            check_ids = [*rule.entry.checks, *broken_rules.check_ids(rule, plan, log)]
            why_no_check = _why_no_check(rule.entry)
            if rule.entry.outcome is Outcome.PENDING and (near_id := self._near_check_id(rule.lesson)):
                why_no_check += f", but the installed `{near_id}` is near it"
            self._add(rule.lesson, check_ids, why_no_check, hits_by_digest.get(digest, 0))

    def add_papercuts(self) -> None:
        """Add each papercut, except the candidates, which nobody has accepted yet."""
        store = Store.of(self._project)
        papercuts, problems = store.read()
        self.problems += problems
        installed_checks = installed.read(self._project)
        for papercut in papercuts:
            if papercut.state is not State.CANDIDATE:
                check_ids = check_origin.checks_of(self._project, installed_checks, store.log, papercut.id)
                self._add(papercut, check_ids, _REASON_BY_STATE[papercut.state], papercut.hits)

    def _near_check_id(self, lesson: Lesson) -> str | None:
        """Return the id of an installed, enabled library check about the same thing as the rule, or None.

        The match goes by the rule's wording, so the check may not enforce all of the rule.
        """
        for near in nearest.for_rule(lesson.text, lesson.titles):
            if near.id in self._loaded and self._loaded[near.id].severity.runs:
                return near.id
        return None

    def _add(self, lesson: Lesson | Papercut, check_ids: list[str], why_no_check: str, hits: int) -> None:
        """Add a rule or papercut, with the status of its strongest check.

        `why_no_check` is given as the reason only if none of `check_ids` has a file.
        """
        existing = [check_id for check_id in dict.fromkeys(check_ids) if check_id in self._ids_with_file]
        severities = [self._loaded[check_id].severity for check_id in existing if check_id in self._loaded]
        strongest = max(severities, key=lambda severity: severity.strength, default=Severity.OFF)
        if strongest.runs:
            reason = ""
        elif severities:
            reason = "its check is off"
        elif existing:
            reason = "its check does not load"
        else:
            reason = why_no_check
        text = redact.mask_credentials(fields.summary(lesson.text))
        status = _STATUS_BY_SEVERITY[strongest]
        self.rules.append(Rule(lesson.file, lesson.line, text, status, existing, reason, hits))


def _why_no_check(entry: Entry) -> str:
    """Return the reason to show for a rule if it turns out to have no check file."""
    if entry.checks:
        return _CHECK_IS_GONE
    # A new rule's outcome is PENDING, but `sync` has not seen it, so it may need no model.
    if entry.reason == NEW_RULE:
        return NEW_RULE
    return _REASON_BY_OUTCOME[entry.outcome]
