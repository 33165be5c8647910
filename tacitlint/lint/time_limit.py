"""The time that one check may take on one file."""

import signal

SECONDS = 1.0
SECONDS_PER_MB = 2.0
_GRACE = 2.0


class OutOfTime(Exception):
    pass


def _interrupt(number: int, frame: object) -> None:
    raise OutOfTime


class TimeLimit:
    """It counts processor time, so that a busy machine fails nothing.

    Python code and regexes are interrupted. Native code cannot be, so a second timer ends the process,
    which is why checks run in workers.
    """

    def __init__(self, characters: int) -> None:
        self._seconds = SECONDS + SECONDS_PER_MB * characters / 2**20

    def __enter__(self) -> None:
        if hasattr(signal, "setitimer"):
            signal.signal(signal.SIGVTALRM, _interrupt)
            signal.setitimer(signal.ITIMER_VIRTUAL, self._seconds)
            signal.setitimer(signal.ITIMER_PROF, self._seconds + _GRACE)

    def __exit__(self, *details: object) -> None:
        if hasattr(signal, "setitimer"):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            signal.setitimer(signal.ITIMER_PROF, 0)
