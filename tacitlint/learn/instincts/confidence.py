"""An instinct's confidence rises with each session that confirms it, and decays while no session does.

Only days with work on them count towards the decay, so a holiday costs nothing.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from tacitlint.core import home
from tacitlint.learn.instincts.instinct import DEPRECATED_BELOW, MAX_CONFIDENCE, START_CONFIDENCE, Instinct
from tacitlint.learn.instincts.sighting import Sighting

_STEP = 0.05
_IDLE_DAYS_PER_STEP = 7
_MAX_EVIDENCE_LINES = 5
_SESSION_KEY_LENGTH = 10


def update(instinct: Instinct, sightings: Sequence[Sighting], work_days: Sequence[str]) -> Instinct:
    """Return the instinct after `sightings` have raised its confidence and idle `work_days` have lowered it.

    `work_days` are the days, as YYYY-MM-DD, on which the agent did any work. Both lists must be sorted by
    time. A session or a day that was counted before is skipped, so a second update with the same input
    changes nothing.
    """
    counted_sessions = dict.fromkeys(instinct.sessions)  # an ordered set
    for sighting in sightings:
        # The instinct's file lists every session that was counted, so the key is short.
        session_key = home.checksum(sighting.session.id)[:_SESSION_KEY_LENGTH]
        if session_key in counted_sessions:
            continue
        counted_sessions[session_key] = None
        day = sighting.session.day
        # The idle days before the sighting are counted first, since a confirmation resets their count.
        earlier_days = work_days[: bisect_left(work_days, day)]
        instinct = _decay(instinct, earlier_days)
        instinct = _confirm(instinct, day, sighting.evidence)
    instinct = _decay(instinct, work_days)
    return instinct._replace(sessions=tuple(counted_sessions))


def merge(instinct: Instinct, other: Instinct) -> Instinct:
    """Return `instinct` combined with `other`, which is another project's copy of the same instinct.

    The result has the sessions of both copies. The confidence of `other` rises by a step for each session that only
    `instinct` has, and then the higher of the two confidences is kept. The result is deprecated if both copies have
    decayed, or if a person has deprecated either copy.
    """
    sessions = tuple(dict.fromkeys(other.sessions + instinct.sessions))
    new_to_other = len(sessions) - len(other.sessions)
    other_confidence = _raise_by(other.confidence, steps=new_to_other)
    latest = max(instinct, other, key=lambda copy: copy.observed_at)
    decayed = instinct.decayed and other.decayed
    return instinct._replace(
        sessions=sessions,
        confidence=max(other_confidence, instinct.confidence),
        deprecated=decayed or instinct.is_deprecated_by_hand or other.is_deprecated_by_hand,
        decayed=decayed,
        observed_at=latest.observed_at,
        idle_days=latest.idle_days,
        weighed_at=max(instinct.weighed_at, other.weighed_at),
        details=other.details or instinct.details,
    )


def _raise_by(confidence: float, steps: int) -> float:
    return min(round(confidence + _STEP * steps, 2), MAX_CONFIDENCE)


def _confirm(instinct: Instinct, day: str, evidence: str) -> Instinct:
    """Return the instinct after one more session has shown it. The first session ever adds no confidence.

    The result has at least START_CONFIDENCE. It stays deprecated only if a person, and not decay, deprecated it.
    """
    is_first_session = not instinct.observed_at
    confidence = _raise_by(instinct.confidence, steps=0 if is_first_session else 1)
    return instinct._replace(
        confidence=max(confidence, START_CONFIDENCE),
        deprecated=instinct.is_deprecated_by_hand,
        decayed=False,
        observed_at=max(day, instinct.observed_at),
        evidence=(*instinct.evidence, f"{day}: {evidence}")[-_MAX_EVIDENCE_LINES:],
        idle_days=0,
        weighed_at=max(day, instinct.weighed_at),  # `_decay` counts only the days after this one
    )


def _decay(instinct: Instinct, work_days: Sequence[str]) -> Instinct:
    """Return the instinct with its confidence lowered for the `work_days` that it has not yet counted.

    The confidence falls by one step for every `_IDLE_DAYS_PER_STEP` such days. The days left over are kept
    in `idle_days`, for the next time. An instinct that was never observed, or is deprecated, stays as it is.
    """
    # An imported or hand-written instinct has no `weighed_at`, so its decay starts at its last confirmation.
    last_counted_day = instinct.weighed_at or instinct.observed_at
    new_days = work_days[bisect_right(work_days, last_counted_day) :]  # those after that day
    if not new_days or not instinct.observed_at or instinct.deprecated:
        return instinct
    steps, idle_days = divmod(instinct.idle_days + len(new_days), _IDLE_DAYS_PER_STEP)
    confidence, decayed = instinct.confidence, False
    # The threshold is tested only after a step, because a new instinct starts below the threshold.
    # Stopping at deprecation gives the same result whether the days are counted at once or one by one.
    while steps and not decayed:
        steps -= 1
        confidence = max(round(confidence - _STEP, 2), 0)
        decayed = confidence < DEPRECATED_BELOW
    return instinct._replace(
        confidence=confidence,
        deprecated=decayed,
        decayed=decayed,
        idle_days=idle_days,
        weighed_at=max(new_days),
    )
