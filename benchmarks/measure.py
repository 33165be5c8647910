"""Time whole processes."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


class Run(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process
    output: bytes


def program(name: str) -> str | None:
    """Beside this interpreter, or else on PATH."""
    return shutil.which(name, path=os.path.dirname(sys.executable)) or shutil.which(name)


def run(argv: list, folder: Path, stdin: str = "") -> Run:
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as output:
        given.write(stdin.encode())
        given.seek(0)
        started = time.perf_counter()
        child = subprocess.Popen(argv, cwd=folder, stdin=given, stdout=output, stderr=subprocess.DEVNULL)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
        output.seek(0)
        return Run(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), output.read())


def compare(label: str, ours: Callable[[], Run], theirs: Callable[[], Run], pairs: int) -> None:
    """Alternate the two after a warm-up, and print a row of medians."""
    runs = [(ours(), theirs()) for _ in range(pairs + 1)][1:]
    one, other = (1000 * statistics.median(pair[side].seconds for pair in runs) for side in (0, 1))
    ratio = statistics.median(a.seconds / b.seconds for a, b in runs)
    peak = max(pair[0].megabytes for pair in runs)
    print(f"| {label} | {one:,.1f} ms | {other:,.1f} ms | {ratio:.2f} × | {peak:.0f} MB |", flush=True)
