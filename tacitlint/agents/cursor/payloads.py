"""Read Cursor's hook payloads as events. Cursor sends the same payloads to the hooks in Claude Code's settings."""

import json
import os

from tacitlint.agents import events, shell
from tacitlint.agents.agent import Payload
from tacitlint.agents.edits import FileEdit
from tacitlint.agents.text import encode
from tacitlint.agents.unknown_tools import looks_like_edit
from tacitlint.core import roots
from tacitlint.learn.observing.tool_call import ToolCall

_MCP_PREFIX = "MCP:"


def read_origin(payload: Payload) -> events.Origin:
    """Return a payload's origin. For a shell command, its `cwd` is the folder in which the command runs."""
    workspaces = payload.get("workspace_roots") or [os.getcwd()]
    cwd = roots.native_path(payload.get("cwd") or workspaces[0])  # `cwd` is usually empty or absent
    if payload.get("tool_name") == "Shell":
        tool_input = _tool_input(payload)
        cwd = os.path.join(cwd, tool_input.get("cwd") or tool_input.get("working_directory") or "")
    return events.Origin(
        event_name=payload["hook_event_name"],
        session_id=str(payload.get("conversation_id") or ""),
        subagent_id="",  # a subagent has a conversation of its own
        cwd=cwd,
    )


def read_event(payload: Payload) -> events.Event | None:
    """Return the event that a payload describes, or None if tacitlint ignores that event or tool."""
    match payload["hook_event_name"]:
        case "preToolUse":
            return _read_before_tool(payload)
        case "postToolUse" | "postToolUseFailure":
            return _read_after_tool(payload)
        case "beforeSubmitPrompt":
            return events.UserPrompt(str(payload.get("prompt") or ""))
        # Refusing the end of an aborted turn would restart the agent. Its work is checked after the next turn.
        case "stop" if payload.get("status") not in ("aborted", "error"):
            # Cursor counts refusals only for the whole conversation, so the payload cannot tell about this turn.
            return events.TurnEnd(was_already_refused=False)
        case "sessionStart":
            return events.SessionStart(is_after_compaction=False)
        case "sessionEnd":
            return events.SessionEnd(transcript_path="")
        case _:
            return None


def _read_before_tool(payload: Payload) -> events.Event | None:
    """Return the event before a tool that reads, runs a command or may change files, or else None."""
    call = _read_tool_call(payload)
    match call.tool:
        case "Write" if call.file and call.new_text is not None:
            content = encode(call.new_text)
            return events.BeforeEdit([FileEdit(call.file, lambda before: content)])
        case "Delete" if call.file:
            return events.BeforeEdit([FileEdit(call.file, lambda before: None)])
        case "Write" | "Delete":  # the input lacks the fields that we expect
            return events.UnknownEdit(call.tool)
        case "Read" if call.file:
            return events.BeforeRead(call.file)
        case "Shell":
            return events.BeforeCommand(call.command or "", call, shell.is_powershell())
        case "Grep":
            return None
        case tool if tool.startswith(_MCP_PREFIX):
            # Cursor omits the server's name, so this may be a tool of ours, whose input only looks like an edit.
            return events.UnknownEdit(tool, is_likely=False)
        case tool if looks_like_edit(tool, payload.get("tool_input")):
            return events.UnknownEdit(tool)
        case _:
            return None


def _read_after_tool(payload: Payload) -> events.AfterTool:
    """Return the event after a call that succeeded, failed or was refused."""
    call = _read_tool_call(payload)
    if payload.get("failure_type") == "permission_denied":  # nothing ran, so report only that the call ended
        return events.AfterTool(ToolCall(call.id, call.session_id, call.tool, is_outcome_known=False))
    is_still_running = False
    if payload["hook_event_name"] == "postToolUseFailure":
        call = _with_failure(call, payload)
    elif call.tool == "Shell":
        result = _json_object(payload.get("tool_output"))
        if result.get("exitCode") is None:  # the command was sent to the background
            is_still_running = True
            call = call._replace(is_outcome_known=False)
        else:
            call = _with_command_result(call, result)
    return events.AfterTool(call, is_still_running, _unannounced_seconds(payload), shell.is_powershell())


def _with_failure(call: ToolCall, payload: Payload) -> ToolCall:
    """Return a failed call with its error. The outcome of an interrupted call or of a Read counts as unknown."""
    # Cursor reads a file before it writes it, so a failed read may only mean that the file is new.
    is_real_failure = not payload.get("is_interrupt") and call.tool != "Read"
    return call._replace(error=str(payload.get("error_message") or ""), is_outcome_known=is_real_failure)


def _with_command_result(call: ToolCall, result: Payload) -> ToolCall:
    """Return a finished command's call with its output, or with an error if its exit code is not 0."""
    output = result.get("output") or result.get("stderr") or result.get("stdout") or ""
    if result["exitCode"] == 0:
        return call._replace(output=str(output))
    return call._replace(error=shell.exit_error(result["exitCode"], output))


def _unannounced_seconds(payload: Payload) -> float | None:
    """Return how long a Delete or an MCP tool took, or None for any other tool.

    If our hooks are only in Claude Code's settings, none runs before these tools to record when they started.
    """
    tool = payload["tool_name"]
    if tool == "Delete" or tool.startswith(_MCP_PREFIX):
        return float(payload.get("duration") or 0) / 1000
    return None


def _read_tool_call(payload: Payload) -> ToolCall:
    """Return the tool call that a payload describes, without its outcome."""
    origin = read_origin(payload)
    tool_input = _tool_input(payload)
    call = ToolCall(
        id=str(payload.get("tool_use_id") or ""), session_id=origin.session_id, tool=payload["tool_name"]
    )
    if call.tool == "Shell":
        return call._replace(command=shell.clean_line(str(tool_input["command"])))
    if call.tool in ("Write", "Delete", "Read") and (file := tool_input.get("file_path")):
        content = tool_input.get("content")
        path = os.path.join(origin.cwd, file)
        return call._replace(file=path, new_text=content if isinstance(content, str) else None)
    return call._replace(other_input=tool_input)


def _tool_input(payload: Payload) -> Payload:
    return _json_object(payload.get("tool_input"))


def _json_object(value: object) -> Payload:
    """Return `value` as a dict, parsing it first if it is JSON text. Return {} if it is no JSON object."""
    if isinstance(value, str):
        try:
            value = json.loads(value)
        except ValueError:
            return {}
    return value if isinstance(value, dict) else {}
