"""Note each tool call in the session's log of calls, from which the Stop gate tells who changed what.

In this module `call` is the call of the hook, and `event.call` is the call of the tool. A worktree's baseline
is a record of what was already wrong in the worktree before the session's work.
"""

import os

from tacitlint.agents.events import AfterTool, BeforeEdit
from tacitlint.core import call_log
from tacitlint.core.project import Project
from tacitlint.core.roots import find_root
from tacitlint.hook.call import HookCall

# A hook that the agent does not wait for may run this long after the call has ended.
_ASYNC_HOOK_DELAY_SECONDS = 1


def before_edit(event: BeforeEdit, call: HookCall) -> None:
    """Log the start of an edit, once for each of its files that is in a worktree which the Stop gate reviews.

    Each such worktree is first given a baseline, if it has none.
    """
    for path in event.paths:
        root = find_root(path)
        if _is_reviewed_at_stop(root):
            _record_baseline_if_missing(root, call)
            call.session.log(call_log.EDIT, call.tool_call_id, os.path.realpath(path))


def before_any_change(call: HookCall, line: str = "") -> None:
    """Log the start of a tool call that may change any file, once for each worktree that the call may work in.

    `line` is the call's shell line, if it has one. Each of the worktrees is first given a baseline, if it has none.
    """
    for root in _worktrees_of(line, call.cwd):
        _record_baseline_if_missing(root, call)
        call.session.log(call_log.SHELL, call.tool_call_id, root)


def before_read(call: HookCall) -> None:
    """Log a read, so that the Stop gate can tell a session that only read from one whose log is lost."""
    if _is_reviewed_at_stop(find_root(call.cwd)):
        call.session.log(call_log.READ)


def after_tool(event: AfterTool, call: HookCall) -> None:
    """Log that a tool call has ended, or that it goes on in the background.

    If no hook ran before the tool, as for an MCP tool, the start of the call is logged too. A session that has
    worked in no opted-in project has no log, and is not given one just for the end of a call.
    """
    if event.is_still_running:
        if call.session.has_call_log:
            call.session.log(call_log.BACKGROUND, call.tool_call_id)
        return
    roots = _worktrees_of(event.call.command or "", call.cwd)
    if event.unannounced_seconds is not None:  # the duration of a call before which no hook ran
        seconds_ago = event.unannounced_seconds + _ASYNC_HOOK_DELAY_SECONDS
        for root in roots:
            call.session.log(call_log.SHELL, call.tool_call_id, root, seconds_ago)
    if event.call.command is not None:
        for root in roots:  # these include any worktree that the command has made
            call.session.log(call_log.END, call.tool_call_id, root)
    elif call.session.has_call_log:
        call.session.log(call_log.END, call.tool_call_id)


def _worktrees_of(line: str, cwd: str) -> list[str]:
    """Return the roots of the worktrees that a shell line may change, if the Stop gate reviews them."""
    return [root for root in sorted(call_log.worktrees_named(line, cwd)) if _is_reviewed_at_stop(root)]


def _is_reviewed_at_stop(root: str) -> bool:
    project = Project(root)
    return project.opted_in and project.git_dir is not None


def _record_baseline_if_missing(root: str, call: HookCall) -> None:
    """Record a worktree's baseline, unless the session already has one for that worktree."""
    if not call.session.baseline(root).exists():
        from tacitlint.gates.stop import baseline  # noqa: PLC0415 (slow to import, and few calls need it)

        baseline.record(Project(root), call.session)
