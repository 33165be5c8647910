"""The bar that `progress.track` draws."""

import time
from collections.abc import Iterator
from typing import TypeVar

from rich.console import Console
from rich.progress import Progress

Item = TypeVar("Item")

_REFRESH_SECONDS = 0.1


def show(remaining: Iterator[Item], done: int, total: int, label: str) -> Iterator[Item]:
    """Yield the remaining items under a bar on stderr that starts at `done` of `total`."""
    # No automatic refresh: it needs a thread, and the engine forks, which is unsafe while threads run.
    bar = Progress(console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False)
    with bar:
        task = bar.add_task(label, total=total, completed=done)
        refreshed_at = 0.0
        for item in remaining:
            yield item
            bar.advance(task)
            if time.monotonic() - refreshed_at > _REFRESH_SECONDS:
                bar.refresh()
                refreshed_at = time.monotonic()
