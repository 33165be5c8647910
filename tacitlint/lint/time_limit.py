"""The time that one check may take on one file."""

import functools
import signal

MEGABYTE = 2**20

_BASE_SECONDS = 1.0
_SECONDS_PER_MEGABYTE = 2.0
_SECONDS_BEFORE_KILL = 2.0


class OutOfTime(Exception):
    """Raised inside a `TimeLimit` block when its time is up."""


class TimeLimit:
    """A context manager that limits CPU time, not wall time, so that a busy machine causes no timeouts.

    Python code and regexes are interrupted with `OutOfTime`. Native code cannot be, so a second timer
    kills the process with SIGPROF a little later. That is one reason why checks run in workers.
    Without interval timers, as on Windows, there is no limit.
    """

    def __init__(self, characters: int) -> None:
        self._seconds = _BASE_SECONDS + _SECONDS_PER_MEGABYTE * characters / MEGABYTE

    def __enter__(self) -> None:
        if hasattr(signal, "setitimer"):
            # The first timer sends SIGVTALRM. The second sends SIGPROF, which has no handler and so kills.
            _install_handler()
            signal.setitimer(signal.ITIMER_VIRTUAL, self._seconds)
            signal.setitimer(signal.ITIMER_PROF, self._seconds + _SECONDS_BEFORE_KILL)

    def __exit__(self, *exception: object) -> None:
        if hasattr(signal, "setitimer"):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)  # 0 cancels a timer
            signal.setitimer(signal.ITIMER_PROF, 0)


@functools.cache  # install it only once, since `signal.signal` is slower than many checks
def _install_handler() -> None:
    signal.signal(signal.SIGVTALRM, _interrupt)


def _interrupt(signal_number: int, frame: object) -> None:
    raise OutOfTime
