"""How an instinct's confidence rises with each session that confirms it, and decays without one.

Only days with work on them count towards the decay, so a holiday costs nothing.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from tacitlint.core import home
from tacitlint.learn.instincts.instinct import MAX_CONFIDENCE, START_CONFIDENCE, Instinct
from tacitlint.learn.instincts.sighting import Sighting

_STEP = 0.05
_DEPRECATED_BELOW = 0.55
_IDLE_DAYS_PER_STEP = 7
_MAX_EVIDENCE_LINES = 5
_SESSION_KEY_LENGTH = 10


def update(instinct: Instinct, sightings: Sequence[Sighting], work_days: Sequence[str]) -> Instinct:
    """Return the instinct after its sightings and the days of work, both of which are sorted by time.

    A session or a day that was counted before is skipped, so a second update with the same input changes nothing.
    """
    counted_sessions = dict.fromkeys(instinct.sessions)  # an ordered set
    for sighting in sightings:
        session_key = home.key(sighting.session.id)[:_SESSION_KEY_LENGTH]
        if session_key in counted_sessions:
            continue
        counted_sessions[session_key] = None
        day = sighting.session.day
        earlier_days = work_days[: bisect_left(work_days, day)]
        instinct = _decay(instinct, earlier_days)
        instinct = _confirm(instinct, day, sighting.evidence)
    instinct = _decay(instinct, work_days)
    return instinct._replace(sessions=tuple(counted_sessions))


def merge(instinct: Instinct, other: Instinct) -> Instinct:
    """Return the instinct with the sessions and confidence that it has earned in another project added."""
    sessions = tuple(dict.fromkeys(other.sessions + instinct.sessions))
    confidence = _raise_by(other.confidence, steps=len(sessions) - len(other.sessions))
    return instinct._replace(sessions=sessions, confidence=max(confidence, instinct.confidence))


def _raise_by(confidence: float, steps: int) -> float:
    return min(round(confidence + _STEP * steps, 2), MAX_CONFIDENCE)


def _confirm(instinct: Instinct, day: str, evidence: str) -> Instinct:
    """Return the instinct after one more session has shown it. The very first one adds no confidence."""
    confidence = _raise_by(instinct.confidence, steps=1 if instinct.observed_at else 0)
    # Decay deprecates only below the threshold. Above it a person did, and a sighting does not overrule them.
    is_deprecated_by_hand = instinct.deprecated and instinct.confidence >= _DEPRECATED_BELOW
    return instinct._replace(
        confidence=max(confidence, START_CONFIDENCE),
        deprecated=is_deprecated_by_hand,
        observed_at=max(day, instinct.observed_at),
        evidence=(*instinct.evidence, f"{day}: {evidence}")[-_MAX_EVIDENCE_LINES:],
        idle_days=0,
        weighed_at=max(day, instinct.weighed_at),
    )


def _decay(instinct: Instinct, work_days: Sequence[str]) -> Instinct:
    """Return the instinct after those of the days that it does not yet account for have passed without it."""
    last_counted_day = instinct.weighed_at or instinct.observed_at
    new_days = work_days[bisect_right(work_days, last_counted_day) :]
    if not new_days or not instinct.observed_at or instinct.deprecated:
        return instinct
    steps, idle_days = divmod(instinct.idle_days + len(new_days), _IDLE_DAYS_PER_STEP)
    confidence = max(round(instinct.confidence - _STEP * steps, 2), 0)
    return instinct._replace(
        confidence=confidence,
        deprecated=steps > 0 and confidence < _DEPRECATED_BELOW,  # a new one starts below the threshold
        idle_days=idle_days,
        weighed_at=max(new_days),
    )
