"""A worker that outlives its jobs, for a server that checks a file on every keystroke."""

import multiprocessing
import os
import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection

from tacitlint.lint import workers
from tacitlint.lint.workers import Crash, Job, Outcome


class ResidentWorker:
    """A `workers.Runner` that sends every job to the same forked process.

    That process keeps its imports and its compiled regexes and queries from one job to the next.
    The work and the jobs must be picklable. If a job kills the process, the next job starts another.
    On a system without `fork`, the jobs go to `workers.run` instead.
    """

    def __init__(self) -> None:
        self._child: _Child | None = None

    def __call__(
        self, work: Callable[[Job], Outcome], jobs: Sequence[Job]
    ) -> Iterator[tuple[int, Outcome | Crash]]:
        if not hasattr(os, "fork"):
            yield from workers.run(work, jobs)
            return
        for index, job in enumerate(jobs):
            if self._child is None or not self._child.is_alive():
                self._child = _Child()
            yield index, self._child.outcome_of(work, job)


class _Child:
    """A forked process that does jobs until its parent ends."""

    def __init__(self) -> None:
        context = multiprocessing.get_context("fork")
        self._pipe, childs_end = context.Pipe()
        self._process = context.Process(target=self._serve, args=[childs_end], daemon=True)
        self._process.start()
        childs_end.close()

    def is_alive(self) -> bool:
        return self._process.is_alive()

    def outcome_of(self, work: Callable[[Job], Outcome], job: Job) -> Outcome | Crash:
        """Have the process compute `work(job)`. Return a `Crash` if the work raises or the process dies."""
        try:
            self._pipe.send((work, job))
            outcome: Outcome | Crash = pickle.loads(self._pipe.recv_bytes())
        except (EOFError, ConnectionError):
            self._process.join()
            return Crash.of_dead_worker(self._process.exitcode)
        return outcome

    def _serve(self, pipe: Connection) -> None:
        """Run in the child: do each job that arrives, and send back its outcome, until the pipe is closed."""
        # Close the child's copy of the parent's end. It would keep the pipe open after the parent is killed.
        self._pipe.close()
        with suppress(EOFError, ConnectionError):
            while True:
                work, job = pipe.recv()
                pipe.send_bytes(workers.pickled_outcome(work, job))
