"""An instinct's confidence rises with each session that confirms it, and decays while no session does.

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
    """Return the instinct after `sightings` have raised its confidence and idle `work_days` have lowered it.

    Both must be sorted by time. A session or a day that was counted before is skipped, so a second update
    with the same input changes nothing.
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
    """Return `instinct` combined with `other`, which is the same instinct as another project has it.

    The sessions are united. The confidence of `other` rises by a step for each session that is new to it,
    and the result has that confidence or the one of `instinct`, whichever is higher.
    """
    sessions = tuple(dict.fromkeys(other.sessions + instinct.sessions))
    confidence = _raise_by(other.confidence, steps=len(sessions) - len(other.sessions))
    return instinct._replace(sessions=sessions, confidence=max(confidence, instinct.confidence))


def _raise_by(confidence: float, steps: int) -> float:
    return min(round(confidence + _STEP * steps, 2), MAX_CONFIDENCE)


def _confirm(instinct: Instinct, day: str, evidence: str) -> Instinct:
    """Return the instinct after one more session has shown it. The first session ever adds no confidence."""
    confidence = _raise_by(instinct.confidence, steps=1 if instinct.observed_at else 0)
    # Decay deprecates an instinct only below the threshold. So a deprecated instinct at or above it was
    # deprecated by a person, and a sighting must not undo that.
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
    """Return the instinct after those `work_days` that are not yet counted have passed without a sighting.

    The confidence falls by one step for every `_IDLE_DAYS_PER_STEP` such days.
    """
    last_counted_day = instinct.weighed_at or instinct.observed_at
    new_days = work_days[bisect_right(work_days, last_counted_day) :]
    if not new_days or not instinct.observed_at or instinct.deprecated:
        return instinct
    steps, idle_days = divmod(instinct.idle_days + len(new_days), _IDLE_DAYS_PER_STEP)
    confidence = max(round(instinct.confidence - _STEP * steps, 2), 0)
    return instinct._replace(
        confidence=confidence,
        # A new instinct starts below the threshold, so it is deprecated only once it has lost a step.
        deprecated=steps > 0 and confidence < _DEPRECATED_BELOW,
        idle_days=idle_days,
        weighed_at=max(new_days),
    )
