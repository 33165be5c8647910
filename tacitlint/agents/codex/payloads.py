"""Read Codex's hook payloads as events."""

import re

from tacitlint.agents import claude_format, events, shell
from tacitlint.agents.agent import Payload
from tacitlint.agents.codex import patches
from tacitlint.agents.codex.quick_calls import HARMLESS_TOOLS
from tacitlint.agents.patch import MalformedPatch
from tacitlint.agents.unknown_tools import looks_like_edit
from tacitlint.learn.observing.tool_call import ToolCall

PATCH_TOOL = "apply_patch"
SHELL_TOOL = "Bash"  # Codex uses this name even if the shell is PowerShell
# Matches `apply_patch <<'EOF'` with its here-document, perhaps after `cd folder &&`.
_PATCH_IN_HERE_DOCUMENT = r"""(?sx)
    \s* (?P<command> (cd \ + [\w./"'\ -]+ && \s*)? apply_?patch ) \ * << \ * ["']? (?P<end> \w+ ) ["']? \n
    .*? \n (?P=end) (?= \n | \Z )
"""


def read_event(payload: Payload) -> events.Event | None:
    """Return the event that a payload describes, or None if tacitlint ignores that event or tool."""
    if payload.get("tool_target_is_remote"):  # the paths name files on another machine
        return None
    transcript_path = str(payload.get("transcript_path") or "")
    match payload["hook_event_name"]:
        case "PreToolUse":
            return _read_before_tool(payload)
        case "PostToolUse":
            return events.AfterTool(_read_tool_call(payload), is_powershell=shell.is_powershell())
        case "UserPromptSubmit" if not payload.get("agent_id"):  # a subagent's prompt is not the user's
            return events.UserPrompt(str(payload.get("prompt") or ""), transcript_path)
        case "Stop":
            return events.TurnEnd(bool(payload.get("stop_hook_active")), transcript_path)
        case "SessionStart":
            return events.SessionStart(is_after_compaction=payload.get("source") == "compact")
        case "SessionEnd":
            return events.SessionEnd(transcript_path)
        case _:
            return None


def _read_before_tool(payload: Payload) -> events.Event | None:
    """Return the event before a shell command or a tool that may change files, or None for any other tool."""
    call = _read_tool_call(payload)
    if call.command is not None:
        return events.BeforeCommand(_without_patch(call.command), call, shell.is_powershell())
    if call.tool == PATCH_TOOL:
        return _read_patch(payload)
    if call.tool in HARMLESS_TOOLS:
        return None
    if looks_like_edit(call.tool, call.other_input):
        return events.UnknownEdit(call.tool)
    if call.tool.startswith("mcp__"):  # any of these may change files
        return events.UnknownEdit(call.tool, is_likely=False)
    return None


def _without_patch(line: str) -> str:
    """Return only `apply_patch` (with any `cd`) for a line that just feeds it a patch. Other lines are unchanged.

    Codex runs no shell for such a line, so even a `$(…)` in the patch is not a command. The patch is still
    checked, since Codex sends it to the hook again as an edit.
    """
    match = re.match(_PATCH_IN_HERE_DOCUMENT, line)
    if match and not line[match.end() :].strip():
        return match["command"]
    return line


def _read_patch(payload: Payload) -> events.Event:
    cwd = claude_format.read_origin(payload).cwd
    try:
        return events.BeforeEdit(patches.read_edits(payload["tool_input"]["command"], cwd))
    except MalformedPatch:
        # Codex runs the hook only for a patch that it could parse, so this one uses syntax that we don't know.
        return events.UnknownEdit(PATCH_TOOL)


def _read_tool_call(payload: Payload) -> ToolCall:
    """Return the call that a payload describes.

    The call never has an error: Codex sends no event after a tool has failed, except after a shell command,
    whose payload has no exit code.
    """
    call = ToolCall(
        id=str(payload.get("tool_use_id") or ""),
        session_id=str(payload.get("session_id") or ""),
        tool=payload["tool_name"],
    )
    if call.tool != SHELL_TOOL:
        return call._replace(other_input=payload.get("tool_input"))
    line = shell.clean_line(payload["tool_input"]["command"])
    return call._replace(command=line, is_outcome_known=False)
