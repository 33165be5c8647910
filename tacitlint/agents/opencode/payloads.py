"""Read the payloads that `plugin.js` sends as events."""

import os
from functools import partial

from tacitlint.agents import events, shell
from tacitlint.agents.agent import Payload
from tacitlint.agents.edits import FileEdit
from tacitlint.agents.opencode import edits, patches
from tacitlint.agents.unknown_tools import looks_like_edit
from tacitlint.learn.observing.tool_call import WHOLE_FILE_WRITE, ToolCall

_SHELL_TOOLS = ("bash", "powershell")
# How the error of a call starts if it was the user, or the user's rules, that stopped it.
_STOPPED_BY_USER = ("The user ", "Tool execution aborted")


def read_origin(payload: Payload) -> events.Origin:
    """Return the event's name, session and folder. A shell command may name another folder in `workdir`."""
    cwd = payload["cwd"]
    if payload.get("tool") in _SHELL_TOOLS and (folder := _arguments(payload).get("workdir")):
        cwd = os.path.normpath(os.path.join(cwd, str(folder)))
    return events.Origin(payload["event"], payload["sessionID"], payload.get("subagentID") or "", cwd)


def read_event(payload: Payload) -> events.Event | None:
    """Return the event that a payload describes, or None if tacitlint ignores that event or tool."""
    match payload["event"]:
        case "tool.execute.before":
            return _read_before_tool(payload)
        case "tool.execute.after" | "tool.error":
            return _read_after_tool(payload)
        case "session.compacted":
            return events.SessionStart(is_after_compaction=True)
        case _ if payload.get("subagentID"):  # the events below count only in the user's own session
            return None
        case "chat.message":
            return _read_prompt(payload)
        case "session.idle":
            return _read_turn_end(payload)
        case "session.start":
            return events.SessionStart(is_after_compaction=False)
        case "session.end":
            return events.SessionEnd(transcript_path="")
        case _:
            return None


def _read_before_tool(payload: Payload) -> events.Event | None:
    """Return the event for a tool that is about to run, or None for a patch in which OpenCode finds no file."""
    cwd, tool, arguments = payload["cwd"], payload["tool"], _arguments(payload)
    match tool, arguments:
        case "write", {"filePath": str(file), "content": str(content)}:
            rewrite = partial(edits.write, content)
            return events.BeforeEdit([FileEdit(os.path.join(cwd, file), rewrite)])
        case "edit", {"filePath": str(file), "oldString": str(old), "newString": str(new)}:
            rewrite = partial(edits.replace, old, new, bool(arguments.get("replaceAll")))
            return events.BeforeEdit([FileEdit(os.path.join(cwd, file), rewrite)])
        case "apply_patch", {"patchText": str(patch_text)}:
            file_edits = patches.read_edits(patch_text, cwd)
            return events.BeforeEdit(file_edits) if file_edits else None
        case "read", {"filePath": str(file)}:
            return events.BeforeRead(os.path.join(cwd, file))
        case "bash" | "powershell", {"command": str()}:
            call = _read_tool_call(payload)
            return events.BeforeCommand(call.command or "", call, is_powershell=tool == "powershell")
        case _:  # a tool of an MCP server or a plugin may change any file
            return events.UnknownEdit(tool, is_likely=looks_like_edit(tool, arguments))


def _read_after_tool(payload: Payload) -> events.AfterTool:
    tool = payload["tool"]
    call = _read_tool_call(payload)
    if error := payload.get("error"):
        # If the user stopped the call, nobody knows whether it would have worked.
        was_stopped = error.startswith(_STOPPED_BY_USER)
        call = call._replace(error=error, is_outcome_known=not was_stopped)
    elif tool in _SHELL_TOOLS:
        call = _with_shell_outcome(call, payload.get("exit"), str(payload.get("output") or ""))
    return events.AfterTool(call, is_powershell=tool == "powershell")


def _with_shell_outcome(call: ToolCall, exit_code: object, output: str) -> ToolCall:
    """Return a shell call with its output if the command succeeded, and otherwise with an error."""
    if exit_code is None:  # the user or a time-out stopped the command
        return call._replace(error="Interrupted", is_outcome_known=False)
    if exit_code != 0:
        return call._replace(error=shell.exit_error(exit_code, output))
    return call._replace(output=output)


def _read_prompt(payload: Payload) -> events.UserPrompt | None:
    """Return the text that the user wrote in a message, or None if OpenCode wrote the whole message.

    OpenCode marks the parts that it writes, such as the result of a background task, as `synthetic`.
    """
    parts = payload["parts"]
    texts = [part["text"] for part in parts if not part.get("synthetic")]
    if parts and not texts:
        return None
    return events.UserPrompt("\n".join(texts))


def _read_turn_end(payload: Payload) -> events.TurnEnd | None:
    """Return the event for the end of a turn, or None if the turn was interrupted or failed.

    The changes of such a turn are checked at the end of the next turn.
    """
    finish_reason = payload.get("finish")
    if not finish_reason or payload.get("error"):
        return None
    was_permission_denied = finish_reason == "tool-calls"  # a denied tool call ends the turn on the spot
    # After a denial the agent must not be sent back to work, which `was_already_refused` prevents.
    return events.TurnEnd(was_already_refused=was_permission_denied)


def _read_tool_call(payload: Payload) -> ToolCall:
    call = ToolCall(id=payload.get("callID") or "", session_id=payload["sessionID"], tool=payload["tool"])
    arguments = _arguments(payload)
    match call.tool, arguments:
        case "write", {"filePath": str(file), "content": str(content)}:
            return call._replace(tool=WHOLE_FILE_WRITE, file=file, new_text=content)
        case "edit", {"filePath": str(file), "oldString": str(old), "newString": str(new)}:
            return call._replace(file=file, old_text=old, new_text=new)
        case "apply_patch", {"patchText": str(patch_text)}:
            return patches.with_first_file(call, patch_text)
        case "read", {"filePath": str(file)}:
            return call._replace(file=file)
        case "bash" | "powershell", {"command": str(command)}:
            line = shell.clean_line(command)
            return call._replace(command=line, description=str(arguments.get("description") or ""))
        case _:
            return call._replace(other_input=arguments)


def _arguments(payload: Payload) -> Payload:
    """Return the tool's arguments. The plugin gets them before OpenCode has validated them."""
    arguments = payload.get("args")
    return arguments if isinstance(arguments, dict) else {}
