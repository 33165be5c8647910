"""Run a pygls server on stdio in a single thread.

pygls's own loop reads in a second thread. But the engine forks, and a child would keep any lock that the other
thread held.
"""

import io
import os
import select
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pygls import io_
from pygls.lsp.server import LanguageServer

_STDIN, _STDOUT, _STDERR = 0, 1, 2


def serve(server: LanguageServer, when_idle: Callable[[], float]) -> None:
    """Handle messages until the editor leaves.

    `when_idle` is called whenever no message is waiting. It does one step of other work, and returns the seconds
    until the next is due.
    """
    with suppress(BrokenPipeError, KeyboardInterrupt), open(os.dup(_STDOUT), "wb") as output:
        # Messages go to `output`, a copy of stdout. Send any other printing to stderr, so that it cannot garble them.
        os.dup2(_STDERR, _STDOUT)
        server.protocol.set_writer(io_.StdoutWriter(output))
        io_.run(
            stop_event=threading.Event(),  # never set, since the message `exit` raises SystemExit
            reader=io.BufferedReader(_Input(when_idle)),
            protocol=server.protocol,
            error_handler=server.report_server_error,
        )


class _Input(io.RawIOBase):
    """Stdin, which does other work while there is nothing to read."""

    def __init__(self, when_idle: Callable[[], float]) -> None:
        self._when_idle = when_idle

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        """Call `when_idle` until input arrives. Then read into `buffer`, and return the number of bytes read."""
        seconds_until_work = 0.0
        while not _wait_for_input(seconds_until_work):
            seconds_until_work = self._when_idle()
        data = os.read(_STDIN, len(buffer))
        buffer[: len(data)] = data
        return len(data)


def _wait_for_input(seconds: float) -> bool:
    """Return True if it is time to read, or False if `seconds` have passed with no input."""
    if sys.platform == "win32":
        # `select` cannot watch a pipe on Windows. So finish the work that is due now (`seconds` is 0), and only
        # then let the caller block on reading.
        return seconds > 0
    readable, _, _ = select.select([_STDIN], [], [], seconds)
    return bool(readable)
