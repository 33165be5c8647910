"""Read Claude Code's hook payloads as events."""

import os
import re
from functools import partial

from tacitlint.agents import claude_format, events, shell
from tacitlint.agents.agent import Payload
from tacitlint.agents.claude import edits
from tacitlint.agents.claude.hook_events import EDIT_TOOLS, SHELL_TOOLS
from tacitlint.agents.claude.quick_calls import KEYS
from tacitlint.agents.edits import FileEdit
from tacitlint.agents.unknown_tools import looks_like_edit
from tacitlint.learn.observing.tool_call import ToolCall

# When the model asks the user a question, Claude Code adds the reply to the tool's input under these keys.
_USER_REPLY_KEYS = ("answers", "annotations")


def read_event(payload: Payload) -> events.Event | None:
    """Return the event that a payload describes, or None if tacitlint ignores that event or tool."""
    transcript_path = str(payload.get("transcript_path") or "")
    match payload["hook_event_name"]:
        case "PreToolUse":
            return _read_before_tool(payload)
        case "PostToolUse" | "PostToolUseFailure":
            return _read_after_tool(payload)
        case "UserPromptSubmit" if not _is_task_notification(payload):
            return events.UserPrompt(_prompt_text(payload), transcript_path)
        case "Stop":
            return events.TurnEnd(
                was_already_refused=bool(payload.get("stop_hook_active")),
                transcript_path=transcript_path,
            )
        case "SessionStart":
            return events.SessionStart(is_after_compaction=payload.get("source") == "compact")
        case "SessionEnd":
            return events.SessionEnd(transcript_path)
        case _:
            return None


def _read_before_tool(payload: Payload) -> events.Event | None:
    """Return the event before an edit, a read, a shell command or an unknown tool that seems to edit, or None."""
    tool = payload.get("tool_name")
    tool_input = payload.get("tool_input") or {}
    if tool in EDIT_TOOLS:
        path = _absolute_path(payload, tool_input)
        return events.BeforeEdit([FileEdit(path, partial(edits.rewrite, tool, tool_input))])
    if tool == "Read":
        return events.BeforeRead(_absolute_path(payload, tool_input))
    if tool in SHELL_TOOLS:
        return events.BeforeCommand(
            line=_command_line(tool_input), call=read_tool_call(payload), is_powershell=tool == "PowerShell"
        )
    if looks_like_edit(str(tool), tool_input):
        return events.UnknownEdit(str(tool))
    return None


def _read_after_tool(payload: Payload) -> events.AfterTool:
    """Return the event after a call that succeeded or failed."""
    call = read_tool_call(payload)
    response = payload.get("tool_response")
    has_background_task = isinstance(response, dict) and KEYS.background_task in response
    is_still_running = has_background_task or call.tool == "Monitor"  # Monitor always runs in the background
    # An MCP tool may change files, but no hook of ours announces the call beforehand. Pass on the call's
    # duration, so that its start time can be worked out.
    unannounced_seconds = None
    if call.tool.startswith("mcp__"):
        unannounced_seconds = float(payload.get("duration_ms") or 0) / 1000
    return events.AfterTool(
        call, is_still_running, unannounced_seconds, is_powershell=call.tool == "PowerShell"
    )


def _absolute_path(payload: Payload, tool_input: Payload) -> str:
    """Return the path of the file or notebook that a call is about."""
    path: str = tool_input.get("file_path") or tool_input["notebook_path"]
    return os.path.join(claude_format.read_origin(payload).cwd, path)


def _prompt_text(payload: Payload) -> str:
    """Return what the user wrote, without the name of a slash command such as `/review`."""
    return re.sub(r"\A\s*/[\w:-]+(?!\S)", "", str(payload.get("prompt") or ""))


def _is_task_notification(payload: Payload) -> bool:
    """Return True if the prompt is Claude Code's notification about a background task, not the user's message."""
    return str(payload.get("prompt")).lstrip().startswith("<task-notification>")


def read_tool_call(payload: Payload) -> ToolCall:
    """Return the tool call that a payload describes, whether it was sent before or after the tool ran."""
    tool_input = payload.get("tool_input") or {}
    error = payload.get("error")
    call = ToolCall(
        id=payload.get("tool_use_id") or "",
        session_id=payload.get("session_id") or "",
        tool=payload.get("tool_name") or "",
        error=None if error is None else str(error),
    )
    if file := tool_input.get("file_path") or tool_input.get("notebook_path"):
        old_text = _replaced_text(tool_input, payload.get("tool_response"))
        return call._replace(file=str(file), old_text=old_text, new_text=_written_text(tool_input))
    if "command" in tool_input:
        return call._replace(
            command=_command_line(tool_input),
            description=str(tool_input.get("description") or ""),
            output=_output(payload.get("tool_response")),
        )
    # What a user types is never stored.
    input_without_reply = {key: value for key, value in tool_input.items() if key not in _USER_REPLY_KEYS}
    return call._replace(other_input=input_without_reply)


def _command_line(tool_input: Payload) -> str:
    return shell.clean_line(str(tool_input.get("command") or ""))


def _output(response: object) -> str:
    """Return a command's stdout and stderr. Return "" if it failed or has not run: the response then has neither."""
    if not isinstance(response, dict):
        return ""
    return "\n".join(str(response[stream]) for stream in ("stdout", "stderr") if response.get(stream))


def _replaced_text(tool_input: Payload, response: object) -> str:
    """Return the text that a call replaced. For a Write or NotebookEdit, the old text is only in the response."""
    if "old_string" in tool_input:
        return str(tool_input["old_string"] or "")
    if isinstance(response, dict):
        return str(response.get("originalFile") or response.get("old_source") or "")
    return ""


def _written_text(tool_input: Payload) -> str | None:
    """Return the text that an Edit, Write or NotebookEdit writes, or None for a call that only reads."""
    for key in ("new_string", "content", "new_source"):
        text = tool_input.get(key)
        if isinstance(text, str):
            return text
    return None
