"""A lesson's state, and the one function that works it out from its folder, its marker and the log."""

from enum import StrEnum

from tacitlint.papercuts import ids
from tacitlint.papercuts.log import Event, Log
from tacitlint.papercuts.marker import Marker


class State(StrEnum):
    CANDIDATE = "candidate"  # mined, and waiting for `accept`
    OPEN = "open"  # counted, and shown to the agent
    ADVICE = "advice"  # like OPEN, but `promote` has tried and found no check for it
    PROMOTED = "promoted"  # it became a check, so the agent need not be shown it
    BACKLOG = "backlog"  # beyond the cap on active lessons, and shown only for its files or a fitting prompt

    @property
    def is_active(self) -> bool:
        """True if such a lesson may be on the agent's checklist. Only these count towards the cap."""
        return self in (State.OPEN, State.ADVICE)


def determine_state(text: str, marker: Marker, folder_state: State, log: Log | None) -> State:
    """Return a lesson's state. `folder_state` is the default state for lessons in the lesson's folder.

    "promoted" in the marker always wins, even if the check's file has been deleted. "advice" in the marker counts
    only if the lesson would otherwise be open, and only until the lesson is edited or hit again. With no `log`,
    such a change cannot be detected, and the lesson stays advice.
    """
    if marker.state == State.PROMOTED:
        return State.PROMOTED
    if marker.state == State.ADVICE and folder_state is State.OPEN:
        is_reopened = log is not None and _has_changed_since_advice(text, marker, log)
        return State.OPEN if is_reopened else State.ADVICE
    return folder_state


def _has_changed_since_advice(text: str, marker: Marker, log: Log) -> bool:
    """True if the lesson was edited or hit again since `promote` left it as advice."""
    # Each failed attempt to promote it was logged with the digest and the hits that the lesson had then.
    attempts = log.history(marker.id, Event.ADVICE)
    if not attempts:  # it was marked as advice by hand
        return False
    digest = ids.digest(text)
    return not any(attempt.digest == digest and attempt.hits == marker.hits for attempt in attempts)
