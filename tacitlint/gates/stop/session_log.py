"""Read a session's `call_log` as calls, each with the time during which it may have changed files.

A call is one use of a tool by the agent. An edit names the files that it changes, while a shell call may change
any file in its `roots`. A turn begins with the user's prompt, and ends when the Stop gate reviews its calls.
"""

import math
import os
import re
from collections.abc import Iterable
from time import time_ns

from tacitlint.core import call_log, files, home
from tacitlint.core.units import NS_PER_SECOND

_CLOCK_TICK_NS = 10**7  # the clock that stamps files may lag this far behind
# How long a call is assumed to have run if it was abandoned, that is, refused or killed without logging its end.
# This is short, so that the user's later edits by hand are not blamed on the call.
_ABANDONED_CALL_NS = 5 * NS_PER_SECOND
# What `call_log.append` writes: the kind, the time, the call, the file's last change, and the path in
# hexadecimal, such as `edit 1700000000500000000 0a1b2c3d4e5f6a7b 1690000000250000000 2f612e7079.`
_ENTRY = re.compile(r"^(\w+) (\d+) (\w+) (\d+) ((?:[0-9a-f]{2})*)\.$", re.MULTILINE | re.ASCII)


class Call:
    """A tool call that may have changed files. Times are in nanoseconds since the epoch."""

    def __init__(
        self, session_log: str, start: int, id_checksum: str = "", roots: Iterable[str] = ()
    ) -> None:
        self.session_log = session_log  # the path of the log that it is in, which identifies its session
        self.start = start
        self.id_checksum = id_checksum  # of the agent's id for the call
        self.end = math.inf  # infinite while it runs
        self.has_reported_end = False  # if not, `end` is only an estimate
        self.is_in_background = False
        # The full path of each file that the call edits, with the time of the file's previous change (0 if new).
        self.edited_files: dict[str, int] = {}
        self.roots = set(roots)  # the worktrees in which it may have changed any file

    def was_running_at(self, time: int) -> bool:
        """True if the call may have made a change that is dated `time`."""
        # A change can be dated a little before the call that made it: by up to a second if only whole seconds
        # are kept, as in a commit and on some file systems, and otherwise by a clock tick.
        rounding = NS_PER_SECOND if time % NS_PER_SECOND == 0 else _CLOCK_TICK_NS
        end = self.end
        is_edit = not self.roots
        if is_edit and not self.has_reported_end:  # some agents do not report the end of an edit that failed
            end = min(end, self.start + _ABANDONED_CALL_NS)
        return self.start - rounding < time <= end

    def seems_abandoned_at(self, time: int) -> bool:
        """True if the call began well before `time`, and has neither ended nor gone to the background."""
        return self.end == math.inf and not self.is_in_background and time - self.start > _ABANDONED_CALL_NS


class SessionLog:
    """The calls of one session and its subagents. A call is unreviewed until the Stop gate has run after it."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.calls: list[Call] = []
        self.has_any_call = False  # one that only reads counts too
        self.has_unreviewed_calls = False
        # When the current work began: the time of the last prompt at which all earlier calls had been reviewed.
        self._work_start = 0
        self._latest_by_id: dict[str, Call] = {}
        # The calls of this turn, ended or not, and earlier ones in the background.
        self._calls_of_turn: list[Call] = []
        for kind, time, call_id, last_change, hex_path in _ENTRY.findall(files.read_text(path)):
            self._add(kind, int(time), call_id, os.fsdecode(bytes.fromhex(hex_path)), int(last_change))

    def current_calls(self) -> list[Call]:
        """Return the calls since the last prompt, and those of any unreviewed turns just before that prompt."""
        return [call for call in self.calls if call.start >= self._work_start or call.end > self._work_start]

    def unfinished_calls(self) -> list[Call]:
        """Return the calls of this turn that have not reported their end, and are not in the background."""
        return [
            call for call in self._calls_of_turn if not call.has_reported_end and not call.is_in_background
        ]

    def just_begun_calls(self) -> list[Call]:
        """Return the unfinished calls that began a moment ago. An older one may have been refused or have failed."""
        return [call for call in self.unfinished_calls() if time_ns() - call.start < _ABANDONED_CALL_NS]

    def _add(self, kind: str, time: int, call_id: str, path: str, last_change: int) -> None:
        """Bring the calls up to date with one entry of the log."""
        if kind == call_log.EDIT:
            self._begin(call_id, time).edited_files.setdefault(path, last_change)
        elif kind == call_log.SHELL:
            self._begin(call_id, time).roots.add(path)
        elif kind == call_log.BACKGROUND:
            if call := self._latest_by_id.get(call_id):  # one that only read has no start in the log
                call.is_in_background = True
        elif kind == call_log.END:
            self._end(call_id, time, root=path)
        elif kind == call_log.PROMPT:
            self._start_turn(time)
        elif kind == call_log.REVIEW:
            self._end_turn(time)
        if kind in (call_log.EDIT, call_log.SHELL, call_log.READ):
            self.has_any_call = True

    def _start_turn(self, time: int) -> None:
        """Handle a prompt from the user, which starts a new turn."""
        # There are unfinished calls only if the Stop gate did not end the last turn, as after an interrupt.
        for call in self.unfinished_calls():
            call.end = min(time, call.start + _ABANDONED_CALL_NS)
        self._calls_of_turn = [call for call in self._calls_of_turn if call.is_in_background]
        if not self.has_unreviewed_calls:
            self._work_start = time

    def _end_turn(self, time: int) -> None:
        """Handle a run of the Stop gate. Calls that are still running, even in the background, count as ended."""
        for call in self._calls_of_turn:
            call.end = min(call.end, time)
        self._calls_of_turn = []
        self.has_unreviewed_calls = False

    def _begin(self, call_id: str, time: int) -> Call:
        """Return the running call with this id, or else add a new call and return that.

        The call may be running already because the log has one entry for each path of a call.
        """
        call = self._latest_by_id.get(call_id)
        # If an agent gives no ids, a call's input is used as its id. So the retry of a refused call has the same
        # id. End the refused call, so that the retry counts as a new one.
        if call and call.seems_abandoned_at(time):
            call.end = call.start + _ABANDONED_CALL_NS
        if call is None or call.end != math.inf:
            call = self._latest_by_id[call_id] = Call(self.path, start=time, id_checksum=call_id)
            self.calls.append(call)
            self._calls_of_turn.append(call)
        self.has_unreviewed_calls = True
        return call

    def _end(self, call_id: str, time: int, root: str) -> None:
        """Record a call's end. `root` is a worktree in which a shell call worked, or ""."""
        call = self._latest_by_id.get(call_id)
        if call is None:  # no start was logged: the call only read, or was refused
            return
        if root:  # a worktree that the call itself created is logged only at the call's end
            call.roots.add(root)
        if not call.has_reported_end:  # the end may be logged twice, and the first time is the more exact
            call.end, call.has_reported_end = time, True


def calls_of_other_sessions(session_log: str, since: float) -> list[Call]:
    """Return the calls of every other session that were still running at the time `since`, or began later.

    `session_log` is the path of the log of the session to leave out. A log that has not changed since that time
    is not read, even if one of its calls is still running.
    """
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
