"""Read Gemini CLI's hook payloads as events."""

import os
import re
from functools import partial

from tacitlint.agents import events, shell
from tacitlint.agents.agent import Payload
from tacitlint.agents.edits import FileEdit, abstain
from tacitlint.agents.gemini import edits, file_paths, tool_calls
from tacitlint.agents.gemini.quick_calls import HARMLESS_TOOLS
from tacitlint.agents.gemini.tool_calls import READ, REPLACE, SHELL, WRITE
from tacitlint.agents.unknown_tools import looks_like_edit
from tacitlint.learn.observing.tool_call import ToolCall


def read_origin(payload: Payload) -> events.Origin:
    """Return a payload's origin. For a shell command, its `cwd` is the folder in which the command runs."""
    cwd = payload.get("cwd") or os.getcwd()
    if payload.get("tool_name") == SHELL and (folder := payload["tool_input"].get("dir_path")):
        cwd = os.path.normpath(os.path.join(cwd, folder))
    return events.Origin(
        event_name=payload["hook_event_name"],
        session_id=str(payload.get("session_id") or ""),
        subagent_id="",  # a subagent's calls look like its parent's
        cwd=cwd,
    )


def read_event(payload: Payload) -> events.Event | None:
    """Return the event that a payload describes, or None if tacitlint ignores that event or tool."""
    transcript_path = str(payload.get("transcript_path") or "")
    match payload["hook_event_name"]:
        case "BeforeTool":
            return _read_before_tool(payload)
        case "AfterTool":
            return _read_after_tool(payload)
        case "BeforeAgent":
            return events.UserPrompt(_prompt_text(payload), transcript_path)
        case "AfterAgent":
            return events.TurnEnd(bool(payload.get("stop_hook_active")), transcript_path)
        case "SessionStart":
            # No event tells of a compaction: PreCompress comes before every request to the model.
            return events.SessionStart(is_after_compaction=False)
        case "SessionEnd":
            return events.SessionEnd(transcript_path)
        case _:
            return None


def _read_before_tool(payload: Payload) -> events.Event | None:
    """Return the event before a tool, or None if tacitlint has nothing to check before that tool."""
    tool, tool_input = payload["tool_name"], payload["tool_input"]
    cwd = read_origin(payload).cwd
    if tool == WRITE:
        path = file_paths.resolve(cwd, tool_input["file_path"])
        return events.BeforeEdit([FileEdit(path, partial(edits.write_file, tool_input["content"]))])
    if tool == REPLACE:
        return events.BeforeEdit(_read_replace(cwd, tool_input))
    if tool == READ:
        return events.BeforeRead(file_paths.resolve(cwd, tool_input["file_path"]))
    if tool == SHELL:
        call = _read_request(payload)
        return events.BeforeCommand(call.command or "", call, is_powershell=shell.is_powershell())
    if tool in HARMLESS_TOOLS:
        return None
    if looks_like_edit(tool, tool_input):
        return events.UnknownEdit(tool)
    if tool.startswith("mcp_"):  # any of these may change files
        return events.UnknownEdit(tool, is_likely=False)
    return None


def _read_replace(cwd: str, tool_input: Payload) -> list[FileEdit]:
    """Return the edit that a `replace` call makes.

    If the call's path may mean several files, return an edit for each file, with its result marked as unknown.
    """
    old, new = tool_input["old_string"], tool_input["new_string"]
    if old:
        paths = file_paths.candidates_for_replace(cwd, tool_input["file_path"])
    else:  # an empty `old_string` creates a file
        paths = [file_paths.resolve(cwd, tool_input["file_path"])]
    if len(paths) > 1:
        return [FileEdit(path, abstain) for path in paths]
    return [FileEdit(paths[0], partial(edits.replace, old, new, bool(tool_input.get("allow_multiple"))))]


def _read_after_tool(payload: Payload) -> events.AfterTool:
    response = payload["tool_response"]
    output = response.get("llmContent")
    error = str(response["error"].get("message", "")) if response.get("error") else None
    call = tool_calls.with_result(_read_request(payload), output, response.get("returnDisplay"), error)
    if call.command is None:
        return events.AfterTool(call)
    is_still_running = tool_calls.is_in_background(output)
    return events.AfterTool(call, is_still_running, is_powershell=shell.is_powershell())


def _read_request(payload: Payload) -> ToolCall:
    origin = read_origin(payload)
    return tool_calls.read_request(payload["tool_name"], payload["tool_input"], origin.session_id, origin.cwd)


def _prompt_text(payload: Payload) -> str:
    """Return what the user wrote. A headless run prefixes the context that the SessionStart hooks gave."""
    # `<` is escaped within the context, so the first closing tag is the real one.
    return re.sub(r"\A<hook_context>[^<]*</hook_context>\s*", "", str(payload.get("prompt") or ""))
