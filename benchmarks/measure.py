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
    """Return the path of a program beside this interpreter, or else on PATH."""
    return shutil.which(name, path=os.path.dirname(sys.executable)) or shutil.which(name)


def run(argv: list, folder: Path, stdin: str = "") -> Run:
    """Run a program to its end, and return its time, memory and output."""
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
    ours()
    theirs()
    runs = [(ours(), theirs()) for _ in range(pairs)]
    our_ms = 1000 * statistics.median(our_run.seconds for our_run, _ in runs)
    their_ms = 1000 * statistics.median(their_run.seconds for _, their_run in runs)
    ratio = statistics.median(our_run.seconds / their_run.seconds for our_run, their_run in runs)
    peak = max(our_run.megabytes for our_run, _ in runs)
    print(f"| {label} | {our_ms:,.1f} ms | {their_ms:,.1f} ms | {ratio:.2f} × | {peak:.0f} MB |", flush=True)
