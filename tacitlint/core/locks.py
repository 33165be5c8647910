"""Locks between processes and threads. The system releases the lock of a process that dies.

The filelock library is not used because it is slow to import, and the hook takes a lock for each tool call
that it records.
"""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from tacitlint.core import files, home

if sys.platform == "win32":
    import msvcrt
else:
    import fcntl

_POLL_SECONDS = 0.005

_held: set[tuple[int, str]] = set()  # the thread id and the path of each lock that this process holds


class LockTimeout(TimeoutError):
    """Another process or thread held a lock for longer than the caller would wait."""


def named(name: str, timeout: float | None = 60) -> AbstractContextManager[None]:
    """Return the lock with this name. Its file is in the user's folder, so it never shows in `git status`."""
    file_name = home.checksum(name)  # a checksum, so any text can be a lock's name
    return on_file(os.path.join(_folder_for_named_locks(), file_name), timeout)


def _folder_for_named_locks() -> str:
    """Return the folder for the files of named locks: `locks` in the user's folder, if that can be written.

    In an agent's sandbox it may be read-only, so a temporary folder is used. A lock then works among the
    processes in the sandbox, but does not keep out a process outside the sandbox.
    """
    folder = home.path("locks")
    with suppress(OSError):
        os.makedirs(folder, mode=0o700, exist_ok=True)
    if os.access(folder, os.W_OK):
        return folder
    import tempfile  # noqa: PLC0415 (slow to import, and no hook runs in a sandbox)

    return os.path.join(tempfile.gettempdir(), f"tacitlint-locks-{home.checksum(folder)}")


@contextmanager
def on_file(path: str, timeout: float | None = None) -> Iterator[None]:
    """Hold the lock file at `path`. A thread that already holds the lock may take it again.

    Raise LockTimeout after waiting `timeout` seconds. If `timeout` is None, wait for ever.
    """
    holder = (threading.get_ident(), path)
    if holder in _held:
        yield
        return
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, mode=files.PRIVATE)
    try:
        started = time.monotonic()
        while not _try_lock(descriptor):
            if timeout is not None and time.monotonic() - started >= timeout:
                raise LockTimeout(f"The file lock '{path}' could not be acquired.")
            time.sleep(_POLL_SECONDS)
        _held.add(holder)
        yield
    finally:
        _held.discard(holder)
        os.close(descriptor)  # which releases the lock


def _try_lock(descriptor: int) -> bool:
    """Lock an open file without waiting. Return False if someone else holds it."""
    try:
        if sys.platform == "win32":
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)  # Windows locks a range of bytes: here, one
        else:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
