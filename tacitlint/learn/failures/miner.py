"""Turn the failures in the recent sessions into evidence for lessons, and into sightings of instincts.

An instinct is a habit that the agent is told. A sighting records that one session supports an instinct.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tacitlint.learn.failures import commands, lint_rules, tools
from tacitlint.learn.failures.recurrence import Occurrence
from tacitlint.learn.instincts.sighting import Sighting
from tacitlint.learn.mining.tally import MIN_SOURCES, PERSON_COST, Evidence
from tacitlint.learn.observing.sessions import ObservedSession
from tacitlint.papercuts.sources import SourceKind

_MAX_COST_PER_SESSION = PERSON_COST  # so that one long struggle does not outrank a failure in every session


class MinedFailures(NamedTuple):
    evidence: list[Evidence]
    sightings: list[Sighting]


def mine(sessions: Sequence[ObservedSession]) -> MinedFailures:
    """Return a piece of evidence for each recurring failure and each session that had the failure.

    If the failure suggests an instinct, each of those sessions also gives a sighting.
    """
    mined = MinedFailures(evidence=[], sightings=[])
    for module in (commands, lint_rules, tools):
        for lesson, occurrences, instinct in module.recurrences(sessions):
            per_session = _one_per_session(occurrences)
            if len(per_session) < MIN_SOURCES:
                continue
            for session, detail, cost in per_session:
                mined.evidence.append(Evidence(lesson, SourceKind.SESSION.source(session.id), detail, cost))
                if instinct:
                    # A sighting needs only the session's id and end time. Drop the earlier steps to save memory.
                    trimmed_session = session._replace(steps=session.steps[-1:])
                    mined.sightings.append(Sighting(instinct, trimmed_session, detail))
    return mined


def _one_per_session(occurrences: list[Occurrence]) -> list[Occurrence]:
    """Return the first occurrence in each session, with the latest session first.

    `occurrences` must be oldest first. The cost of each one returned is the total for its session, up to
    `_MAX_COST_PER_SESSION`.
    """
    by_session = defaultdict(list)
    for occurrence in occurrences:
        by_session[occurrence.session.id].append(occurrence)
    totals = []
    for same_session in reversed(by_session.values()):
        cost = sum(occurrence.cost for occurrence in same_session)
        totals.append(same_session[0]._replace(cost=min(cost, _MAX_COST_PER_SESSION)))
    return totals
