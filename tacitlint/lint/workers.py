"""Run jobs in forked processes, to use every core and so that a parser's crash loses only one job.

A *job* is one argument for a function `work`. Its *outcome* is what `work` returns, or a `Crash`.
A *worker* is a forked process. It takes jobs from a queue in small groups, called *shares*.
A *batch* is a job during which the worker does not fork: if `work` calls `run`, those jobs run in the same process.
"""

import functools
import os
import pickle
import select
import signal
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NoReturn, ParamSpec, Protocol, Self, TypeVar

from tacitlint.core.errors import UserError

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")
Arguments = ParamSpec("Arguments")

_JOBS_PER_WORKER = 8  # fewer are not worth another process
_MAX_SHARES = 256  # so that a share's index fits in one byte, which a worker reads atomically
_LENGTH_BYTES = 4  # a worker sends each message as its length, followed by its pickle
_READ_BYTES = 2**20
_STDERR = 2

# The ids of workers that have sent all their outcomes, and whose exit has not been collected yet.
_exiting_pids: list[int] = []
# True only in a worker of `run_batched`.
_is_in_batch = False


class Crash(Exception):
    """The outcome of a job that raised or killed its worker. Its text completes "was not checked: …"."""

    @classmethod
    def of_dead_worker(cls, exit_code: int | None) -> Self:
        """Return why a worker died. Its exit code is `-N` if signal N killed it."""
        if exit_code == -signal.SIGPROF:  # the signal that `TimeLimit` sends
            return cls("it took too long to parse or match")
        return cls("it crashed the parser")


class Runner(Protocol):
    def __call__(
        self, work: Callable[[Job], Outcome], jobs: Sequence[Job]
    ) -> Iterator[tuple[int, Outcome | Crash]]:
        """Yield each job's index with `work(job)` or a `Crash`, in any order."""


def run(work: Callable[[Job], Outcome], jobs: Sequence[Job]) -> Iterator[tuple[int, Outcome | Crash]]:
    """The default `Runner`. Outcomes must be picklable. In a batch, or without `fork`, the jobs run in this process."""
    if not _should_fork():
        for index, job in enumerate(jobs):
            yield index, _outcome(work, job)
        return
    yield from _run_in_workers(work, jobs, range(len(jobs)))


def _run_in_workers(
    work: Callable[[Job], Outcome], jobs: Sequence[Job], indexes: Sequence[int]
) -> Iterator[tuple[int, Outcome | Crash]]:
    """Fork workers to do the jobs at `indexes`, and yield each index with its outcome, in any order.

    If a worker dies, a new one takes its place. No worker keeps running if the caller stops iterating early.
    """
    useful_count = (len(indexes) + _JOBS_PER_WORKER - 1) // _JOBS_PER_WORKER  # a division that rounds up
    unfinished = set(indexes)
    queue = _Queue(indexes)
    workers = [_Worker(work, jobs, queue) for _ in range(min(_core_count(), useful_count))]
    try:
        while workers and unfinished:
            ready, _, _ = select.select(workers, [], [])
            for worker in ready:
                if worker.receive():
                    for index, outcome in worker.take_outcomes():
                        unfinished.remove(index)
                        yield index, outcome
                elif worker.pending:  # the worker died in the middle of a share
                    workers.remove(worker)
                    crash = worker.wait_for_crash()
                    workers.append(_Worker(work, jobs, queue))
                    unfinished.difference_update(worker.pending)  # `_after_crash` yields their outcomes
                    yield from _after_crash(work, jobs, list(worker.pending), crash)
                else:  # the worker ended between shares, normally because the queue is empty
                    workers.remove(worker)
                    worker.release()
        # Jobs are left over only if a worker was killed before it could report which share it had taken.
        for index in sorted(unfinished):
            yield index, Crash("its worker was killed")
    finally:
        queue.close()
        for worker in workers:
            if unfinished:  # the caller stopped early, or an exception was raised
                worker.kill()
            else:
                worker.release()


def _after_crash(
    work: Callable[[Job], Outcome], jobs: Sequence[Job], suspects: list[int], crash: Crash
) -> Iterator[tuple[int, Outcome | Crash]]:
    """Yield an outcome for each of `suspects`, the indexes of the jobs that a dead worker left without one.

    A single suspect must have caused the crash. If there are several, run them again to find out which one did.
    They are spread over smaller shares each time, so the recursion ends.
    """
    if len(suspects) == 1:
        yield suspects[0], crash
    else:
        yield from _run_in_workers(work, jobs, suspects)


def run_batched(work: Callable[[Job], Outcome], jobs: Sequence[Job]) -> Iterator[tuple[int, Outcome | Crash]]:
    """Like `run`, but each job is a batch: if `work` itself calls `run`, the worker does not fork again.

    This saves the time of those forks. In return, if a nested job kills the worker, the whole outer job crashes.
    """

    def work_as_batch(job: Job) -> Outcome:
        global _is_in_batch
        _is_in_batch = True  # set in the worker's copy of this module, so it never needs a reset
        return work(job)

    if not _should_fork():  # the jobs will run in this process, whose `_is_in_batch` must not change
        return run(work, jobs)
    return run(work_as_batch, jobs)


def call(work: Callable[[], Outcome], subject: str, runner: Runner = run) -> Outcome:
    """Return `work()`, computed in a worker. Raise a UserError if `work` raises one, or if it crashes.

    `subject` names the text that `work` parses, such as "the snippet".
    """
    [(_index, outcome)] = runner(functools.partial(_outcome_or_error, work), jobs=[subject])
    if isinstance(outcome, Crash):
        raise UserError(f"{subject} could not be read: {outcome}.")
    if isinstance(outcome, UserError):
        raise outcome
    return outcome


def _outcome_or_error(work: Callable[[], Outcome], subject: str) -> Outcome | UserError:
    """Return `work()`, or its UserError as a value. If raised in a worker, the error would turn into a `Crash`."""
    try:
        return work()
    except UserError as error:
        return error
    except RecursionError:
        return UserError(f"{subject} is nested too deeply. Simplify it.")


def batched(function: Callable[Arguments, Outcome]) -> Callable[Arguments, Outcome]:
    """Decorate a function that calls `run` many times, so that it forks once. A fork is slower than a small job.

    The whole function runs in one worker, as a batch. If it raises or kills that worker, it is called again in this
    process, where each `run` forks as usual. So the caller sees the same failure as without the decorator.
    The function must have no side effects, and its result must be picklable.
    """

    @functools.wraps(function)
    def run_as_batch(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Outcome:
        if _should_fork():
            [(_index, outcome)] = run_batched(lambda _job: function(*args, **kwargs), jobs=[None])
            if not isinstance(outcome, Crash):
                return outcome
        return function(*args, **kwargs)

    return run_as_batch


def _should_fork() -> bool:
    return hasattr(os, "fork") and not _is_in_batch


def _core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class _Queue:
    """Shares of the jobs. A worker takes the next one when it is free, so that all finish at about the same time."""

    def __init__(self, indexes: Sequence[int]) -> None:
        count = min(len(indexes), _MAX_SHARES)
        # The jobs are dealt out in turn: of 256 shares, the first gets jobs 0, 256, 512…
        self._shares = [indexes[first::count] for first in range(count)]
        # The queue is a pipe that the workers inherit. It holds each share's index as one byte.
        # Reading a byte removes it, so no two workers get the same share.
        self._read_end, write_end = os.pipe()
        os.write(write_end, bytes(range(count)))
        os.close(write_end)

    def take_shares(self) -> Iterator[Sequence[int]]:
        """Yield shares that no other process has taken, until none is left."""
        while index_byte := os.read(self._read_end, 1):
            yield self._shares[int.from_bytes(index_byte)]

    def close(self) -> None:
        os.close(self._read_end)


class _Worker:
    """A forked process. For each share that it takes, it sends the jobs' indexes and then their outcomes."""

    def __init__(self, work: Callable[[Job], Any], jobs: Sequence[Job], queue: _Queue) -> None:
        """Fork, and have the child do jobs from the queue. Only the parent returns from here."""
        self.pending: deque[int] = deque()  # the indexes of the current share's jobs that await an outcome
        self._received = bytearray()
        self._read_end, write_end = os.pipe()
        self._pid = os.fork()
        if self._pid == 0:  # in the child
            os.close(self._read_end)
            _serve(work, jobs, queue, write_end)
        os.close(write_end)

    def fileno(self) -> int:
        """Return the descriptor that `select` waits on."""
        return self._read_end

    def receive(self) -> bool:
        """Read what has arrived. Return False if the process has ended."""
        data = os.read(self._read_end, _READ_BYTES)
        self._received += data
        return bool(data)

    def take_outcomes(self) -> Iterator[tuple[int, Any]]:
        """Yield `(job index, outcome)` for each outcome that has arrived in full, and keep `pending` up to date."""
        while len(self._received) >= _LENGTH_BYTES:
            pickle_length = int.from_bytes(self._received[:_LENGTH_BYTES])
            end = _LENGTH_BYTES + pickle_length
            if len(self._received) < end:
                return
            message = pickle.loads(self._received[_LENGTH_BYTES:end])
            del self._received[:end]
            if self.pending:  # the message is the outcome of the share's next job
                yield self.pending.popleft(), message
            else:  # the message starts a new share, and lists the indexes of its jobs
                self.pending.extend(message)

    def release(self) -> None:
        """Close a finished worker's pipe without waiting for its exit, and reap earlier workers that have exited."""
        os.close(self._read_end)
        _exiting_pids[:] = [pid for pid in _exiting_pids if not _collect_if_exited(pid)]
        _exiting_pids.append(self._pid)

    def wait_for_crash(self) -> Crash:
        """Wait for a process that has died, and return why it did."""
        return Crash.of_dead_worker(self._wait())

    def kill(self) -> None:
        os.kill(self._pid, signal.SIGKILL)
        self._wait()

    def _wait(self) -> int:
        """Close the pipe, wait, and return the exit code: `-N` if signal N killed the process."""
        os.close(self._read_end)
        _, status = os.waitpid(self._pid, 0)
        return os.waitstatus_to_exitcode(status)


def _collect_if_exited(pid: int) -> bool:
    """Reap a child process if it has exited, without blocking. Return whether it had exited."""
    exited_pid, _ = os.waitpid(pid, os.WNOHANG)
    return exited_pid != 0


def _serve(work: Callable[[Job], Any], jobs: Sequence[Job], queue: _Queue, write_end: int) -> NoReturn:
    """Do jobs from the queue in the forked process, and exit without running any of the parent's clean-up."""
    try:
        _exiting_pids.clear()  # those are the parent's workers, which only the parent can reap
        os.dup2(os.open(os.devnull, os.O_WRONLY), _STDERR)  # a crashing parser's output would only confuse
        with open(write_end, "wb") as pipe:
            for share in queue.take_shares():
                pipe.write(_with_length(pickle.dumps(share)))
                # If a job kills this process, the parent must know the share. The outcomes can wait in the
                # buffer, since each flush wakes the parent.
                pipe.flush()
                for index in share:
                    pipe.write(_with_length(pickled_outcome(work, jobs[index])))
    finally:
        os._exit(0)


def _with_length(message: bytes) -> bytes:
    return len(message).to_bytes(_LENGTH_BYTES) + message


def pickled_outcome(work: Callable[[Job], Any], job: Job) -> bytes:
    """Return `work(job)` as a pickle, or a pickled `Crash` if the work or the pickling raises."""
    pickle_or_crash = _outcome(lambda job: pickle.dumps(work(job)), job)
    if isinstance(pickle_or_crash, Crash):
        return pickle.dumps(pickle_or_crash)
    return pickle_or_crash


def _outcome(work: Callable[[Job], Outcome], job: Job) -> Outcome | Crash:
    """Return `work(job)`, or a `Crash` if it raises."""
    try:
        return work(job)
    except Exception as error:
        return Crash(f"{type(error).__name__}: {error}")
