"""Tell from the times of all sessions' calls whose call changed a file or made a commit."""

import math
import os
from collections.abc import Iterable

from tacitlint.core import call_log
from tacitlint.core.units import NS_PER_SECOND
from tacitlint.gates.stop.session_log import Call, calls_of_other_sessions


class Timeline:
    """One session's calls, beside those that other sessions made at the same time.

    An edit is a call that names the files it changes. A shell call may change any file of its worktrees.
    `root` is the root of a worktree, and times are in nanoseconds since the epoch.
    """

    def __init__(self, calls: list[Call], session_log: str) -> None:
        """`session_log` is the path of the log that `calls` are from."""
        self._session_log = session_log
        first_start = min((call.start for call in calls), default=math.inf)
        all_calls = calls + calls_of_other_sessions(session_log, since=first_start)
        self._shell_calls = [call for call in all_calls if call.roots]
        self._edits_by_file: dict[str, list[Call]] = {}
        for call in all_calls:
            for path in call.edited_files:
                self._edits_by_file.setdefault(path, []).append(call)

    def has_edited(self, full_path: str) -> bool:
        """True if the session has used an edit tool on a file."""
        return any(self._is_ours(call) for call in self._edits_by_file.get(full_path, []))

    def wrote_file(self, root: str, full_path: str, since: int) -> bool:
        """True if what is new in a file after the time `since` is this session's, as far as times can tell.

        The file system keeps only the time of a file's last change. But each edit logs the time of the change
        before it, so the changes can be followed backwards. The result is True if this session made the first
        change after `since`, and each later change was made by a call of some session rather than by hand.
        A shell call logs no earlier change, so its change counts as the first.
        """
        time = call_log.change_time(full_path)
        while call := self._cause_of_change(root, full_path, time):
            previous_time = call.edited_files.get(full_path, 0)  # 0 for a shell call, or for a new file
            has_previous_change = previous_time != 0 and since <= previous_time < time
            if not has_previous_change:
                return self._is_ours(call)
            time = previous_time
        return False  # no call explains a change, so it was made by hand

    def _cause_of_change(self, root: str, full_path: str, time: int) -> Call | None:
        """Return the call of any session that changed a file of the worktree `root` at `time`, if one did."""
        # If an edit logged `time` as the file's previous change, then that change came before the edit.
        edits = [
            call
            for call in self._edits_by_file.get(full_path, [])
            if call.was_running_at(time) and call.edited_files[full_path] != time
        ]
        # Prefer an edit that reported its end. Any other edit may have failed, and a shell call names no files.
        if finished_edits := [call for call in edits if call.has_reported_end]:
            return _latest(finished_edits)
        return _latest(edits + self._shell_calls_at(root, time))

    def changed_folder(self, root: str, folder: str) -> bool:
        """True if it was this session's shell that last added, removed or renamed something in a folder."""
        time = call_log.change_time(folder)
        if running := self._shell_calls_at(root, time):
            return self._is_latest_ours(running)
        edits_in_folder = [
            call
            for path, calls in self._edits_by_file.items()
            if os.path.dirname(path) == folder
            for call in calls
        ]
        if any(call.was_running_at(time) for call in edits_in_folder):
            # An edit has updated the folder's time, so the time of any earlier change is lost. Assume that the
            # last shell call before the edit changed the folder.
            return self._is_latest_ours(
                call for call in self._shell_calls if root in call.roots and call.start < time
            )
        return False

    def _shell_calls_at(self, root: str, time: int) -> list[Call]:
        return [call for call in self._shell_calls if root in call.roots and call.was_running_at(time)]

    def made_commit(self, root: str, seconds: int) -> bool:
        """True if it was this session that made a commit dated `seconds` since the epoch.

        This session's calls count in every worktree, since it may have made the commit in one worktree and merged
        it into `root`. Other sessions' calls count only in `root`.
        """
        return self._is_latest_ours(
            call
            for call in self._shell_calls
            if (self._is_ours(call) or root in call.roots) and call.was_running_at(seconds * NS_PER_SECOND)
        )

    def _is_ours(self, call: Call) -> bool:
        return call.session_log == self._session_log

    def _is_latest_ours(self, calls: Iterable[Call]) -> bool:
        """True if the call that began last is this session's. False if there are no calls."""
        latest = _latest(calls)
        return latest is not None and self._is_ours(latest)


def _latest(calls: Iterable[Call]) -> Call | None:
    """Return the call that began last. Of calls that overlap, it is the likeliest cause of a change."""
    return max(calls, key=lambda call: call.start, default=None)
