"""Decide which of several runs of the hook deals with an event, when more than one settings file starts it.

The hook's fast path imports this module, so it imports next to nothing.
"""

import os
import time

from tacitlint.core import home

_SAME_EVENT_SECONDS = 5
_RECENT_CLAIMS_BYTES = 4096


def claim(session_id: str, event: str, claimant: str) -> bool:
    """Return True if `claimant` is the first to receive this event, or if the log of claims cannot be used.

    Each run of the hook logs a claim under a name, `claimant`. The first claim for the event wins. Claims
    older than `_SAME_EVENT_SECONDS` do not count: they belong to an earlier event with the same text.
    """
    now = int(time.time())
    event_checksum = home.checksum(event)
    try:
        recent_claims = _append_and_read_recent(session_id, f"{event_checksum} {now} {claimant}")
        for line in recent_claims:
            if line.startswith(event_checksum):
                _, claimed_at, first_claimant = line.split()
                if now - int(claimed_at) <= _SAME_EVENT_SECONDS:
                    return first_claimant == claimant
    except (OSError, ValueError):
        return True  # an answer given twice is better than none
    return True


def _append_and_read_recent(session_id: str, line: str) -> list[str]:
    """Add a line to the log of claims, and return its last lines in order. The first may be partial."""
    folder = home.session_folder(session_id)
    os.makedirs(folder, mode=0o700, exist_ok=True)
    with open(os.path.join(folder, "claims"), "a+b", buffering=0) as log:
        log.write(f"{line}\n".encode())
        log.seek(max(log.tell() - _RECENT_CLAIMS_BYTES, 0))
        return log.read().decode().split("\n")
