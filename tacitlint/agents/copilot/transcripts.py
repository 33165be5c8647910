"""Read the tool calls and the conversation in Copilot CLI's transcripts."""

import glob
import json
import os
from collections.abc import Iterator
from typing import NamedTuple

from tacitlint.agents.agent import Payload
from tacitlint.agents.copilot import cli_tools, folders, native_names
from tacitlint.agents.copilot.tool_use import ToolUse
from tacitlint.agents.transcript_records import UNEXPECTED_SHAPE, is_in_project, time_of, typed_text
from tacitlint.core import call_log, jsonl
from tacitlint.core.project import Project
from tacitlint.learn.observing.conversation import AgentMessage, ConversationEntry, UserMessage
from tacitlint.learn.observing.tool_call import ToolCall

_REFUSAL_CODES = ("denied", "rejected")  # by a hook or a permission rule, and by the user


class _EndedUse(NamedTuple):
    use: ToolUse
    outcome: Payload  # the data of the `tool.execution_complete` record
    time: float


def paths(project: Project) -> list[str]:
    """Return the transcripts of the sessions that started in the project."""
    pattern = os.path.join(glob.escape(folders.config_path("session-state")), "*", "events.jsonl")
    return sorted(path for path in glob.glob(pattern) if is_in_project(project, _first_cwd(path)))


def finished_calls(project: Project, path: str) -> Iterator[tuple[ToolCall, float]]:
    """Yield each call of a transcript that ran in the project, with the Unix time at which it ended.

    Calls that were refused are left out.
    """
    for ended in _ended_uses(path):
        try:
            error = ended.outcome.get("error") or {}
            if error.get("code") in _REFUSAL_CODES or not is_in_project(project, ended.use.cwd):
                continue
            error_message = None if ended.outcome["success"] else str(error.get("message") or "")
            call = cli_tools.read_after(ended.use, _result_text(ended.outcome), error_message).call
        except UNEXPECTED_SHAPE:
            continue  # another version's record
        yield call, ended.time


def conversation(project: Project, path: str) -> Iterator[ConversationEntry]:
    """Yield, in order, what the user typed in the project and what the agent said and did."""
    cwd = _first_cwd(path)
    if not is_in_project(project, cwd):
        return
    session_id = os.path.basename(os.path.dirname(path))
    calls: dict[str, ToolCall] = {}  # by id
    # When a hook refuses to end a turn, the CLI records the hook's reason as if the user had typed it.
    hook_reasons = []
    for record in jsonl.read(path):
        try:
            is_main_agent = "agentId" not in record  # only a subagent's records have this key
            match record["type"], record["data"]:
                case "hook.end", {"output": {"reason": reason}}:
                    hook_reasons.append(reason.strip())
                case "assistant.message", {"content": str(text)} if is_main_agent:
                    yield AgentMessage(text)
                case "tool.execution_start", start:
                    use = _read_use(start, cwd, session_id)
                    call = cli_tools.read_after(use, result="", error=None).call  # it has no outcome yet
                    calls[start["toolCallId"]] = call
                    yield call
                case "permission.completed", {"result": {"kind": "denied-interactively-by-user"} as denial}:
                    remark = str(denial.get("feedback") or "")
                    refused_call = calls[record["data"]["toolCallId"]]
                    yield UserMessage(session_id, time_of(record), remark, refused_call)
                case "user.message", message if _is_typed(message) and is_main_agent:
                    text = typed_text([message["content"]])
                    if text and text not in hook_reasons:
                        yield UserMessage(session_id, time_of(record), text)
        except UNEXPECTED_SHAPE:
            continue  # a damaged record, or another version's


def end_times(path: str) -> dict[str, float]:
    """Return the time at which each call of a transcript ended or was refused, by the hook's id for it."""
    # The hook gets no ids from the CLI, so it knows a call by its input.
    return {call_log.call_id("", ended.use.input): ended.time for ended in _ended_uses(path)}


def _ended_uses(path: str) -> Iterator[_EndedUse]:
    """Yield each use of a tool that has ended, by pairing its start record with its completion record."""
    session_id = os.path.basename(os.path.dirname(path))
    cwd = ""
    running: dict[str, ToolUse] = {}  # by id
    for record in jsonl.read(path):
        try:
            data = record["data"]
            match record["type"]:
                case "session.start" | "session.resume":
                    cwd = data["context"]["cwd"]
                case "session.context_changed":
                    cwd = data["cwd"]
                case "tool.execution_start":
                    running[data["toolCallId"]] = _read_use(data, cwd, session_id)
                case "tool.execution_complete":
                    yield _EndedUse(running.pop(data["toolCallId"]), data, time_of(record))
        except UNEXPECTED_SHAPE:
            continue  # a damaged record, or another version's


def _read_use(start: Payload, cwd: str, session_id: str) -> ToolUse:
    """Return the use of a tool that the data of a `tool.execution_start` record describes."""
    name: str = start["toolName"]
    return ToolUse(
        native_names.TOOLS.get(name, name), start["arguments"], cwd, session_id, start["toolCallId"]
    )


def _is_typed(message: Payload) -> bool:
    """Return True if a `user.message` came from the user, and not from a skill, another agent or the autopilot."""
    return message.get("source") in (None, "user") and not message.get("isAutopilotContinuation")


def _result_text(outcome: Payload) -> str:
    """Return what the tool itself gave. If a hook has added to `content`, the original is in `detailedContent`."""
    result = outcome.get("result") or {}
    return str(result.get("detailedContent") or result.get("content") or "")


def _first_cwd(path: str) -> str:
    """Return the folder in which a session started, or "" if its transcript does not say."""
    try:
        with open(path, "rb") as file:
            return str(json.loads(file.readline())["data"]["context"]["cwd"])
    except (OSError, ValueError, LookupError, TypeError):
        return ""
