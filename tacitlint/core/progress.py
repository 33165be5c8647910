"""Progress of long loops. A bar appears only on a terminal, and only once a loop turns out to be long."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import Protocol, TypeVar

Item = TypeVar("Item")

_SECONDS_BEFORE_BAR = 0.7

_is_tracking = False


class Progress(Protocol):
    def __call__(self, items: Iterable[Item], total: int, label: str) -> Iterator[Item]:
        """Yield the items, showing how far the loop over them has come."""


def no_progress(items: Iterable[Item], total: int, label: str) -> Iterator[Item]:
    """Yield the items and show nothing."""
    return iter(items)


def track(items: Iterable[Item], total: int, label: str) -> Iterator[Item]:
    """Yield the items, with a bar on stderr if that takes long. In nested loops, only the outermost gets a bar."""
    global _is_tracking
    if _is_tracking or not sys.stderr.isatty():
        yield from items
        return
    _is_tracking = True
    try:
        yield from _track_once_slow(iter(items), total, label)
    finally:
        _is_tracking = False


def _track_once_slow(items: Iterator[Item], total: int, label: str) -> Iterator[Item]:
    """Yield the items, at first with no bar. Once `_SECONDS_BEFORE_BAR` have passed, show a bar for the rest."""
    started = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if time.monotonic() - started > _SECONDS_BEFORE_BAR:
            from tacitlint.core import progress_bar  # noqa: PLC0415 (it imports rich, which is slow)

            yield from progress_bar.show(items, done, total, label)
            return
