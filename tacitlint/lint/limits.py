"""The time that one check may take on one file."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

SECONDS = 1.0
SECONDS_PER_MB = 2.0
_GRACE = 2.0


class OutOfTime(Exception):
    pass


def _interrupt(number: int, frame: object) -> None:
    raise OutOfTime


@contextmanager
def time_limit(characters: int) -> Iterator[None]:
    """It counts processor time, so that a busy machine fails nothing.

    Python code and regexes are interrupted. Native code cannot be, so a second timer ends the process,
    which is why checks run in workers.
    """
    if not hasattr(signal, "setitimer"):
        yield
        return
    seconds = SECONDS + SECONDS_PER_MB * characters / 2**20
    signal.signal(signal.SIGVTALRM, _interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    signal.setitimer(signal.ITIMER_PROF, seconds + _GRACE)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.setitimer(signal.ITIMER_PROF, 0)
