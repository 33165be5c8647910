"""Read the sessions' logs of calls, and tell which call changed a file or made a commit."""

import math
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from tacitlint.core import call_log, files, home

_SECOND_NS = 10**9
_CLOCK_TICK_NS = 10**7  # the clock that stamps files may lag this far behind
# A call that never ended, in a turn that never did, was most likely refused by the user. They may go on to edit
# by hand, so only its first moments count as the call's.
_ABANDONED_CALL_NS = 5 * _SECOND_NS
_ENTRY = re.compile(r"^(\w+) (\d+) (\w+) ((?:[0-9a-f]{2})*)\.$", re.MULTILINE | re.ASCII)


@dataclass
class Call:
    """A tool call that may have changed files. Times are in nanoseconds since the epoch."""

    session_log: str  # the path of the log that it is in, which identifies its session
    start: int
    end: float = math.inf
    has_reported_end: bool = False  # if not, `end` is only when the turn ended
    edited_files: set[str] = field(default_factory=set)  # full paths
    roots: set[str] = field(default_factory=set)  # the worktrees in which it may have changed any file

    def was_running_at(self, time: int) -> bool:
        # A time with no fraction is a commit's, or comes from a file system that keeps whole seconds.
        rounding = _SECOND_NS if time % _SECOND_NS == 0 else _CLOCK_TICK_NS
        return self.start - rounding < time <= self.end


class SessionLog:
    """The calls of one session and its subagents."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.calls: list[Call] = []
        self.has_any_call = False  # one that only reads counts too
        self.has_unreviewed_calls = False
        # When the work that the session now answers for began: at the last prompt that found nothing unreviewed.
        self.work_start = 0
        self._latest_by_id: dict[str, Call] = {}
        self._running: list[Call] = []
        for kind, time, call_id, hex_path in _ENTRY.findall(files.read_text(path)):
            self._add(kind, int(time), call_id, os.fsdecode(bytes.fromhex(hex_path)))

    def current_calls(self) -> list[Call]:
        """Return the calls that the session now answers for."""
        return [call for call in self.calls if call.start >= self.work_start or call.end > self.work_start]

    def _add(self, kind: str, time: int, call_id: str, path: str) -> None:
        if kind in (call_log.EDIT, call_log.SHELL):
            call = self._begin(call_id, time)
            paths = call.edited_files if kind == call_log.EDIT else call.roots
            paths.add(path)
        elif kind == call_log.END:
            self._end(call_id, time, root=path)
        elif kind == call_log.PROMPT:
            self._end_turn(time, longest_call=_ABANDONED_CALL_NS)
            if not self.has_unreviewed_calls:
                self.work_start = time
        elif kind == call_log.REVIEW:
            self._end_turn(time, longest_call=math.inf)
            self.has_unreviewed_calls = False
        if kind in (call_log.EDIT, call_log.SHELL, call_log.READ):
            self.has_any_call = True

    def _begin(self, call_id: str, time: int) -> Call:
        """Return the running call with this id, or else a new one. A call has an entry for each of its paths."""
        call = self._latest_by_id.get(call_id)
        if call is None or call.end != math.inf:
            call = self._latest_by_id[call_id] = Call(self.path, start=time)
            self.calls.append(call)
            self._running.append(call)
        self.has_unreviewed_calls = True
        return call

    def _end(self, call_id: str, time: int, root: str) -> None:
        call = self._latest_by_id.get(call_id)
        if call is None:  # it only read, or was refused
            return
        if root:  # the call may have made that worktree, so that its start could not name it
            call.roots.add(root)
        if not call.has_reported_end:  # two hooks may report the end, and the first is nearest
            call.end, call.has_reported_end = time, True

    def _end_turn(self, time: int, longest_call: float) -> None:
        """End the calls that have not reported their end, such as a command that runs in the background."""
        for call in self._running:
            if not call.has_reported_end:
                call.end = min(time, call.start + longest_call)
        self._running = []


class Timeline:
    """One session's calls, beside those that other sessions made at the same time."""

    def __init__(self, calls: list[Call], session_log: str) -> None:
        self.calls = calls
        self._session_log = session_log
        self._other_calls = _calls_of_other_sessions(
            session_log, since=min((call.start for call in calls), default=math.inf)
        )
        self._edits_by_file: dict[str, list[Call]] = {}
        for call in calls + self._other_calls:
            for path in call.edited_files:
                self._edits_by_file.setdefault(path, []).append(call)
        self._shell_calls = [call for call in calls + self._other_calls if call.roots]

    def has_edited(self, full_path: str) -> bool:
        """True if the session has used an edit tool on a file."""
        return any(call.session_log == self._session_log for call in self._edits_by_file.get(full_path, []))

    def changed_file(self, root: str, full_path: str, time: int) -> bool:
        """True if it was this session that changed a file of the worktree `root` at `time`."""
        edits = [call for call in self._edits_by_file.get(full_path, []) if call.was_running_at(time)]
        if finished_edits := [call for call in edits if call.has_reported_end]:  # the surest sign
            return self._began_last(finished_edits)
        shell_calls = [call for call in self._shell_calls if root in call.roots and call.was_running_at(time)]
        return self._began_last(edits + shell_calls)

    def ran_last_shell_call(self, root: str, time: int) -> bool:
        """True if, of the shell calls in a worktree that began by `time`, this session made the last."""
        return self._began_last(
            call for call in self._shell_calls if root in call.roots and call.start - _CLOCK_TICK_NS < time
        )

    def made_commit(self, root: str, seconds: int) -> bool:
        """True if it was this session that made a commit at the time `seconds`.

        Its calls in every worktree count, since a commit can be merged from one into another.
        """
        return self._began_last(
            call
            for call in self._shell_calls
            if (call.session_log == self._session_log or root in call.roots)
            and call.was_running_at(seconds * _SECOND_NS)
        )

    def _began_last(self, calls: Iterable[Call]) -> bool:
        """True if the call that began last is this session's. Of calls that overlap, that is the likeliest cause."""
        latest = max(calls, key=lambda call: call.start, default=None)
        return latest is not None and latest.session_log == self._session_log


def _calls_of_other_sessions(session_log: str, since: float) -> list[Call]:
    """Return the calls of every other session that were still running at the time `since`, or began later."""
    sessions_folder = home.path("sessions")
    names = os.listdir(sessions_folder) if os.path.isdir(sessions_folder) else []
    calls = []
    for name in names:
        path = os.path.join(sessions_folder, name, os.path.basename(session_log))
        try:
            is_recent = os.stat(path).st_mtime_ns + _CLOCK_TICK_NS >= since
        except OSError:  # that session has no log
            continue
        if is_recent and path != session_log:
            calls += [call for call in SessionLog(path).calls if call.end >= since]
    return calls
