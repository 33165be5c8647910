"""Is it working? Hits before and after each promotion, and what each check has stopped on this machine."""

import os
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date
from typing import Any

from tacitlint.core import block_log
from tacitlint.core.project import Project
from tacitlint.learn.instincts import store as instincts
from tacitlint.lint import load_checks
from tacitlint.lint.check import Check
from tacitlint.papercuts import fields, log
from tacitlint.papercuts.papercut import CANDIDATE, PROMOTED, Papercut
from tacitlint.papercuts.store import Store

_MONTHS = 12


@dataclass
class Month:
    month: str
    before: int  # hits before the promotion
    after: int

    @property
    def tallest(self) -> int:
        return max(self.before, self.after)


@dataclass
class Lesson:
    id: str
    text: str
    state: str
    hits: int
    promoted_on: str | None
    hits_after: int
    months: list[Month]  # only the hits that the log has a date for


@dataclass
class Score:
    """A case is one finding in one file, however many gates and tries met it."""

    check: str
    severity: str
    blocked: int
    warned: int
    cases: int
    waived_cases: int

    @property
    def is_often_waived(self) -> bool:
        return self.severity == "error" and self.waived_cases * 10 > self.cases


@dataclass
class Scoreboard:
    project: str
    lessons: list[Lesson]
    checks: list[Score]
    gates: dict[str, int]  # blocks
    due: list[str]
    global_due: list[str]
    often_waived: list[str]
    never_fired: list[str]
    candidates: list[Lesson]
    instincts: list[dict[str, Any]]
    problems: list[str]


def of(project: Project) -> Scoreboard:
    store, checks, record = Store.of(project), load_checks.load(project), block_log.read(project)
    papercuts, promote_at = sorted(store.load(), key=lambda own: -own.hits), project.settings["promote_at"]
    lessons = [_lesson(own, store.log) for own in papercuts]
    by_check = defaultdict(list)
    for entry in record:
        by_check[str(entry.get("check"))].append(entry)
    scores = sorted((_score(own, by_check[own.id]) for own in checks.checks), key=lambda own: -own.blocked)
    gates = Counter(str(entry.get("gate")) for entry in record if entry.get("outcome") == block_log.BLOCKED)
    return Scoreboard(
        project=os.path.basename(project.main_root),
        lessons=[own for own in lessons if own.state != CANDIDATE],
        checks=scores,
        gates=dict(gates.most_common()),
        due=[own.id for own in papercuts if own.is_due(promote_at)],
        global_due=[own.id for own in Store.personal().load() if own.is_due(promote_at)],
        often_waived=[own.check for own in scores if own.is_often_waived],
        never_fired=[own.check for own in scores if not own.cases],
        candidates=[own for own in lessons if own.state == CANDIDATE],
        instincts=[
            {key: getattr(own, key) for key in ("id", "trigger", "action", "confidence")}
            for own in instincts.load(project).values()
            if not own.deprecated
        ],
        problems=checks.problems,
    )


def _lesson(own: Papercut, ledger: log.Log) -> Lesson:
    promotions = ledger.history(own.id, log.PROMOTED) if own.state == PROMOTED else []
    promoted = promotions[0].time if promotions else None
    times = [hit.time for hit in ledger.counted_hits(own.id).values()]
    after = Counter(time[:7] for time in times if promoted and time > promoted)
    before = Counter(time[:7] for time in times) - after
    months = [Month(month, before[month], after[month]) for month in _last_months()]
    summary = fields.summary(own.text)
    return Lesson(own.id, summary, own.state, own.hits, promoted and promoted[:10], after.total(), months)


def _last_months() -> list[str]:
    now = date.today().year * 12 + date.today().month
    return [f"{index // 12}-{index % 12 + 1:02}" for index in range(now - _MONTHS, now)]


def _score(check: Check, entries: list[dict[str, Any]]) -> Score:
    outcomes = Counter(str(entry.get("outcome")) for entry in entries)
    cases = {str(entry.get("case")) for entry in entries}
    waived = {str(entry.get("case")) for entry in entries if entry.get("outcome") == block_log.WAIVED}
    return Score(
        check.id,
        check.severity,
        outcomes[block_log.BLOCKED],
        outcomes[block_log.WARNED],
        len(cases),
        len(waived),
    )
