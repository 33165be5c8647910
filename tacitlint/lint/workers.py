"""Run jobs in child processes: on every core, and so that a parser's crash costs only its own job."""

from __future__ import annotations

import os
import pickle
import select
import signal
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NoReturn, Protocol, TypeVar

Job = TypeVar("Job")


_JOBS_PER_WORKER = 8  # fewer are not worth a process
_released: list[int] = []


class Runner(Protocol):
    def __call__(self, work: Callable[[Job], Any], jobs: Sequence[Job]) -> Iterator[tuple[int, Any]]:
        """Yield each job's index with its result or a `Crash`, in any order."""


class Crash(Exception):
    """Stands for the result of a job that did not return."""


class _Worker:
    def __init__(self, work: Callable[[Job], Any], jobs: Sequence[Job], indexes: list[int]) -> None:
        self.waiting = indexes[::-1]
        self.received = bytearray()
        self.pipe, outlet = os.pipe()
        self.pid = os.fork()
        if self.pid == 0:
            os.close(self.pipe)
            _serve(work, [jobs[index] for index in indexes], outlet)
        os.close(outlet)

    def results(self, data: bytes) -> Iterator[tuple[int, Any]]:
        self.received += data
        while len(self.received) >= (end := 4 + int.from_bytes(self.received[:4])):
            result, failure = pickle.loads(self.received[4:end])
            del self.received[:end]
            yield self.waiting.pop(), Crash(failure) if failure else result

    def release(self) -> None:
        """Its exit is not worth waiting for. It is collected with a later one's."""
        os.close(self.pipe)
        _released[:] = [self.pid, *(pid for pid in _released if not os.waitpid(pid, os.WNOHANG)[0])]

    def finish(self) -> Crash:
        os.close(self.pipe)
        timed_out = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1]) == -signal.SIGPROF
        return Crash("it took too long to parse or match" if timed_out else "it crashed the parser")


def _serve(work: Callable[[Job], Any], jobs: Sequence[Job], outlet: int) -> NoReturn:
    try:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # a parser's last words would only confuse
        with open(outlet, "wb") as pipe:
            for job in jobs:
                try:
                    data = pickle.dumps((work(job), None))
                except Exception as error:
                    data = pickle.dumps((None, f"{type(error).__name__}: {error}"))
                pipe.write(len(data).to_bytes(4) + data)
                pipe.flush()
    finally:
        os._exit(0)


def run(work: Callable[[Job], Any], jobs: Sequence[Job]) -> Iterator[tuple[int, Any]]:
    """Yield each job's index and its result (plain data) or a `Crash`, in any order."""
    if not hasattr(os, "fork"):
        yield from enumerate(map(work, jobs))
        return
    count = min(_cores(), -(-len(jobs) // _JOBS_PER_WORKER))
    started = [_Worker(work, jobs, list(range(first, len(jobs), count))) for first in range(count)]
    workers = {worker.pipe: worker for worker in started}
    try:
        while workers:
            for pipe in select.select(list(workers), [], [])[0]:
                if data := os.read(pipe, 2**20):
                    yield from workers[pipe].results(data)
                    if not workers[pipe].waiting:
                        workers.pop(pipe).release()
                    continue
                ended = workers.pop(pipe)
                yield ended.waiting.pop(), ended.finish()
                if ended.waiting:
                    successor = _Worker(work, jobs, ended.waiting[::-1])
                    workers[successor.pipe] = successor
    finally:
        for worker in workers.values():
            os.kill(worker.pid, signal.SIGKILL)
            worker.finish()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
