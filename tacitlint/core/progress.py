"""A progress bar on stderr, for a run that turns out to be long and only on a terminal."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterable, Iterator
from typing import Protocol, TypeVar

Item = TypeVar("Item")


_PATIENCE = 0.7  # seconds
_running: list[str] = []


class Progress(Protocol):
    def __call__(self, items: Iterable[Item], total: int, label: str) -> Iterator[Item]:
        """Yield the items, showing how far the loop over them has come."""


def no_progress(items: Iterable[Item], total: int, label: str) -> Iterator[Item]:
    """Yield the items and show nothing."""
    return iter(items)


def track(items: Iterable[Item], total: int, label: str) -> Iterator[Item]:
    remaining = iter(items)
    if _running or not sys.stderr.isatty():  # only the outermost loop has a bar
        yield from remaining
        return
    _running.append(label)
    try:
        started = time.monotonic()
        for done, item in enumerate(remaining, 1):
            yield item
            if time.monotonic() - started > _PATIENCE:
                yield from _with_bar(remaining, done, total, label)
    finally:
        _running.pop()


def _with_bar(items: Iterator[Item], done: int, total: int, label: str) -> Iterator[Item]:
    from rich.console import Console
    from rich.progress import Progress

    # No refresh thread: the engine forks.
    with Progress(
        console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
    ) as bar:
        task, shown = bar.add_task(label, total=total, completed=done), 0.0
        for item in items:
            yield item
            bar.advance(task)
            if time.monotonic() - shown > 0.1:
                bar.refresh()
                shown = time.monotonic()
