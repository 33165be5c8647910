"""How often each reminder was shown on this machine, and whether its mistake was made again afterwards.

A *reminder* is a check that only shows the agent a lesson, which is a papercut or a rule. A *hit* is an entry in
the papercuts' log which says that the lesson's mistake was made.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from tacitlint.core import block_log
from tacitlint.lint.check import Check
from tacitlint.papercuts.log import Entry, Log, rule_id


@dataclass
class LaterHit:
    day: str  # YYYY-MM-DD
    source: str  # such as a pull request; it may be ""


@dataclass
class ReminderScore:
    """The fields are the keys of a reminder in `report --format json`."""

    check: str
    fired: int
    first_shown: str | None  # YYYY-MM-DD
    hits_after_shown: list[LaterHit]  # of its papercut or its rule


def score_all(
    reminders: Sequence[Check], block_log_entries: Sequence[block_log.Entry], log: Log
) -> list[ReminderScore]:
    """Return a score for each reminder, those that fired most often first."""
    times_by_check = defaultdict(list)
    for entry in block_log_entries:
        if entry.outcome == block_log.REMINDED:
            times_by_check[entry.check].append(entry.time)
    scores = [_score(check, times_by_check[check.id], _hits(check, reminders, log)) for check in reminders]
    return sorted(scores, key=lambda score: score.fired, reverse=True)


def _score(check: Check, times: list[float], hits: list[Entry]) -> ReminderScore:
    """Return the score of a reminder that was shown at the Unix `times`. `hits` are all the hits of its lesson."""
    if not times:
        return ReminderScore(check.id, fired=0, first_shown=None, hits_after_shown=[])
    first_shown = datetime.fromtimestamp(min(times), UTC)
    # The log's times are ISO 8601 in UTC, and so compare as text.
    later_hits = [hit for hit in hits if hit.time > first_shown.isoformat(timespec="milliseconds")]
    return ReminderScore(
        check.id,
        fired=len(times),
        first_shown=first_shown.date().isoformat(),
        hits_after_shown=[LaterHit(hit.day, hit.source) for hit in later_hits],
    )


def _hits(check: Check, checks: Sequence[Check], log: Log) -> list[Entry]:
    """Return the logged hits of the papercut or rule that a check was drafted from."""
    # A papercut's hits are logged under the papercut's id. If several checks were drafted from one papercut, only
    # one of the checks has that id, so the ids of all of them are tried.
    same_lesson_ids = [
        other.id for other in checks if other.lesson_digest and other.lesson_digest == check.lesson_digest
    ]
    papercut_ids = same_lesson_ids or [check.id]
    log_ids = [*papercut_ids, rule_id(check.lesson_digest)]
    return [hit for log_id in log_ids for hit in log.counted_hits(log_id).values()]
