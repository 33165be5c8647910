"""This machine's part of `report`: each lesson's hits before and after promotion, and what each check has stopped.

A hit is one sighting of a lesson's mistake, and promotion turns a lesson into a check. A gate is a point at which
the checks run, such as a write or a commit. A case is one finding in one file, however often it was reported.
The fields of these classes are the keys of `report --format json`.
"""

import os
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date

from tacitlint.core import block_log, diff, files
from tacitlint.core.project import Project
from tacitlint.core.severity import Severity
from tacitlint.learn import reminder_scores, rule_hits
from tacitlint.learn.instincts import store as instinct_store
from tacitlint.learn.reminder_scores import ReminderScore
from tacitlint.lint import load_checks, waivers
from tacitlint.lint.check import Check, CheckSet
from tacitlint.lint.engine import Engine
from tacitlint.papercuts import fields
from tacitlint.papercuts.log import Event, Log
from tacitlint.papercuts.papercut import Papercut
from tacitlint.papercuts.state import State
from tacitlint.papercuts.store import Store
from tacitlint.rules.broken_rule import BrokenRule

_MONTHS_SHOWN = 12
_TOLERATED_WAIVER_RATE = 0.1
_MIN_WAIVED_CASES = 3  # fewer say little about a check
# These gates log a waiver comment before the user is asked to approve it, so a logged waiver may have been refused.
_GATES_THAT_ASK = ("write", "command")


@dataclass
class MonthHits:
    month: str  # YYYY-MM
    before: int  # hits before the lesson's promotion
    after: int

    @property
    def tallest(self) -> int:
        """The height of the taller of this month's two bars in the HTML chart."""
        return max(self.before, self.after)


@dataclass
class LessonScore:
    id: str
    text: str
    state: State
    hits: int
    promoted_on: str | None  # YYYY-MM-DD
    hits_after: int  # since its promotion: mistakes that the check let through
    months: list[MonthHits]  # only the hits that the log has a date for


@dataclass
class CheckScore:
    """What a check did on this machine."""

    check: str
    severity: Severity
    blocked: int
    warned: int
    cases: int
    waived_cases: int

    @property
    def is_often_waived(self) -> bool:
        """True for a blocking check with enough waived cases to judge by, and more than the tolerated share."""
        if not self.severity.blocks or self.waived_cases < _MIN_WAIVED_CASES:
            return False
        return self.waived_cases > self.cases * _TOLERATED_WAIVER_RATE


@dataclass
class InstinctSummary:
    id: str
    trigger: str
    action: str
    confidence: float


@dataclass
class Scoreboard:
    project: str
    lessons: list[LessonScore]  # most hit first
    rules: list[BrokenRule]  # the rules of the rules files that have hits, most hit first
    checks: list[CheckScore]  # most blocks first
    reminders: list[ReminderScore]  # most fired first
    gates: dict[str, int]  # the number of blocks at each gate, such as "commit"; most first
    due: list[str]  # ids of the lessons that have enough hits to be promoted
    global_due: list[str]  # the same, for the lessons that all projects share
    often_waived: list[str]  # ids of checks
    never_fired: list[str]
    candidates: list[LessonScore]
    instincts: list[InstinctSummary]
    problems: list[str]  # a message for each problem in loading the check files


def build(project: Project) -> Scoreboard:
    """Return the figures for a project. The counts of blocks and waivers are those of this machine alone."""
    store = Store.of(project)
    papercuts = sorted(store.load(), key=lambda papercut: papercut.hits, reverse=True)
    lesson_scores = [_score_lesson(papercut, store.log) for papercut in papercuts]
    loaded = load_checks.load(project)
    block_entries = block_log.entries(project)  # one for each finding that was blocked, warned of or waived
    waived_cases = _waived_cases(project, loaded, block_entries)
    check_scores = _score_checks(loaded.checks, block_entries, waived_cases)
    blocks_by_gate = Counter(entry.gate for entry in block_entries if entry.outcome == block_log.BLOCKED)
    return Scoreboard(
        project=os.path.basename(project.main_root),
        lessons=[score for score in lesson_scores if score.state is not State.CANDIDATE],
        rules=rule_hits.broken_rules(project),
        checks=check_scores,
        reminders=reminder_scores.score_all(
            load_checks.load_reminders(project).checks, block_entries, store.log
        ),
        gates=dict(blocks_by_gate.most_common()),
        due=_due_ids(papercuts, project),
        global_due=_due_ids(Store.of_global_lessons().load(), project),
        often_waived=[score.check for score in check_scores if score.is_often_waived],
        never_fired=[score.check for score in check_scores if score.cases == 0],
        candidates=[score for score in lesson_scores if score.state is State.CANDIDATE],
        instincts=_undeprecated_instincts(project),
        problems=loaded.problems,
    )


def _due_ids(papercuts: list[Papercut], project: Project) -> list[str]:
    """Return the ids of the lessons that have enough hits to be promoted, and still wait for it."""
    return [papercut.id for papercut in papercuts if papercut.is_due(project.settings.promote_at)]


def _score_lesson(papercut: Papercut, log: Log) -> LessonScore:
    """Count a lesson's hits by month, before and after its first promotion.

    If the lesson is not promoted now, all its hits count as before.
    """
    promotions = log.history(papercut.id, Event.PROMOTED)  # oldest first
    promotion = promotions[0] if promotions and papercut.state is State.PROMOTED else None
    before: Counter[str] = Counter()
    after: Counter[str] = Counter()
    for hit in log.counted_hits(papercut.id).values():  # one for each source, such as a session
        if promotion is not None and hit.time > promotion.time:
            after[hit.month] += 1
        else:
            before[hit.month] += 1
    return LessonScore(
        id=papercut.id,
        text=fields.summary(papercut.text),
        state=papercut.state,
        hits=papercut.hits,
        promoted_on=promotion.day if promotion else None,
        hits_after=after.total(),
        months=[MonthHits(month, before[month], after[month]) for month in _recent_months()],
    )


def _recent_months() -> list[str]:
    """Return the months of the chart as YYYY-MM, ending with this one."""
    today = date.today()
    this_month = today.year * 12 + (today.month - 1)  # counted from January of the year 0
    months = []
    for months_ago in reversed(range(_MONTHS_SHOWN)):
        year, month_from_zero = divmod(this_month - months_ago, 12)
        months.append(f"{year}-{month_from_zero + 1:02}")
    return months


def _waived_cases(project: Project, checks: CheckSet, entries: list[block_log.Entry]) -> set[str]:
    """Return the cases whose waiver took effect.

    The user may have refused a waiver that only `_GATES_THAT_ASK` have logged. Its case counts only if the waiver
    comment is in the working tree now.
    """
    waivers_logged = [entry for entry in entries if entry.outcome == block_log.WAIVED]
    cases = {entry.case for entry in waivers_logged if entry.gate not in _GATES_THAT_ASK}
    checks_in_doubt = {entry.check for entry in waivers_logged if entry.case not in cases}
    if checks_in_doubt:
        to_run = checks.with_checks(check for check in checks.checks if check.id in checks_in_doubt)
        cases |= _cases_waived_in_files(project, to_run)
    return cases


def _cases_waived_in_files(project: Project, checks: CheckSet) -> set[str]:
    """Return the cases that a comment in the working tree waives now."""
    checked_paths = [path for path in diff.working_files(project) if checks.covering(path)]
    paths_to_scan = [path for path in checked_paths if _may_have_waiver(f"{project.root}/{path}")]
    verdict = Engine().scan(checks, project.root, paths_to_scan)
    return {block_log.case_of(finding) for finding in verdict.waived}


def _may_have_waiver(path: str) -> bool:
    """True if a file has the mark that every waiver comment has. This test is far cheaper than a scan."""
    text = files.read_source_or_stand_in(path)  # None if it is missing, and a placeholder if it is unreadable
    return text is not None and waivers.MARK in text


def _score_checks(
    checks: list[Check], entries: list[block_log.Entry], waived_cases: set[str]
) -> list[CheckScore]:
    entries_by_check = defaultdict(list)
    for entry in entries:
        entries_by_check[entry.check].append(entry)
    scores = [_score_check(check, entries_by_check[check.id], waived_cases) for check in checks]
    return sorted(scores, key=lambda score: score.blocked, reverse=True)


def _score_check(check: Check, entries: list[block_log.Entry], waived_cases: set[str]) -> CheckScore:
    outcomes = Counter(entry.outcome for entry in entries)
    cases = {entry.case for entry in entries}
    return CheckScore(
        check=check.id,
        severity=check.severity,
        blocked=outcomes[block_log.BLOCKED],
        warned=outcomes[block_log.WARNED],
        cases=len(cases),
        waived_cases=len(cases & waived_cases),
    )


def _undeprecated_instincts(project: Project) -> list[InstinctSummary]:
    return [
        InstinctSummary(instinct.id, instinct.trigger, instinct.action, instinct.confidence)
        for instinct in instinct_store.load(project).values()
        if not instinct.deprecated
    ]
