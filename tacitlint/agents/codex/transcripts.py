"""Read the tool calls and the conversation in Codex's transcripts.

A transcript has one JSON object on each line. The first line, the header, describes the session. An item is a
message or a tool call, and is recorded in an `item_completed` line. Each call that ran has such a line, even if
a script made the call. A refused call has none.
"""

import glob
import os
from collections.abc import Iterator
from urllib.parse import urlsplit
from urllib.request import url2pathname

from tacitlint.agents import shell
from tacitlint.agents.agent import Payload
from tacitlint.agents.codex import folders
from tacitlint.agents.codex.payloads import PATCH_TOOL, SHELL_TOOL
from tacitlint.agents.transcript_records import UNEXPECTED_SHAPE, is_in_project, time_of, typed_text
from tacitlint.core import jsonl
from tacitlint.core.project import Project
from tacitlint.learn.observing.conversation import AgentMessage, ConversationEntry, UserMessage
from tacitlint.learn.observing.tool_call import WHOLE_FILE_WRITE, ToolCall

_KILLED = -1  # the exit code of a command that Codex ended, as at the end of a session


def paths(project: Project) -> list[str]:
    """Return the transcripts of the sessions that began in the project."""
    transcripts = []
    for folder in ("sessions", "archived_sessions"):
        pattern = os.path.join(glob.escape(folders.config_path(folder)), "**", "rollout-*.jsonl")
        transcripts += glob.glob(pattern, recursive=True)
    return sorted(path for path in transcripts if is_in_project(project, _header(path).get("cwd")))


def finished_calls(project: Project, path: str) -> Iterator[tuple[ToolCall, float]]:
    """Yield each call of a transcript that ran in the project, with the Unix time at which it ended."""
    header = _header(path)
    # In a subagent's header, `session_id` is the parent's session.
    session_id = str(header.get("session_id") or header.get("id") or "")
    for line in jsonl.read(path):
        try:
            if line["payload"]["type"] != "item_completed":
                continue
            item = line["payload"]["item"]
            folder = _path_of_file_url(item["cwd"]) if "cwd" in item else header["cwd"]
            if item["status"] in ("completed", "failed") and is_in_project(project, folder):
                for call in _read_calls(item, session_id):
                    yield call, time_of(line)
        except UNEXPECTED_SHAPE:
            continue  # most lines are not about tool calls, and have other fields


def _path_of_file_url(url: str) -> str:
    return url2pathname(urlsplit(url).path)


def conversation(project: Project, path: str) -> Iterator[ConversationEntry]:
    """Yield, in order, what the user typed in the project and what the agent said and did.

    A subagent's transcript yields nothing. No message names a refused call: in Codex, refusing a call ends the
    turn, and the user's explanation is an ordinary message.
    """
    header = _header(path)
    is_subagent = isinstance(header.get("source"), dict)  # otherwise `source` is a string, such as "cli"
    if is_subagent or not is_in_project(project, header.get("cwd")):
        return
    session_id = str(header.get("id") or "")
    for line in jsonl.read(path):
        try:
            if line["payload"]["type"] != "item_completed":
                continue
            item = line["payload"]["item"]
            if item["type"] == "UserMessage":
                if text := typed_text(part.get("text", "") for part in item["content"]):
                    yield UserMessage(session_id, time_of(line), text)
            elif item["type"] == "AgentMessage":
                yield AgentMessage("\n".join(part["text"] for part in item["content"]))
            else:
                yield from _read_calls(item, session_id)
        except UNEXPECTED_SHAPE:
            continue  # most lines are not items, and have other fields


def end_times(path: str) -> dict[str, float]:
    """Return, by id, the time at which each call of a transcript ended or was rejected."""
    times = {}
    for line in jsonl.read(path):
        try:
            match line["payload"]:
                case {"type": "item_completed", "item": {"id": call_id}}:
                    times[call_id] = time_of(line)
                # A rejected call has no item, only an output. If a call has both, the item's time wins.
                case {"type": "function_call_output" | "custom_tool_call_output", "call_id": call_id}:
                    if not _says_still_running(line["payload"]["output"]):
                        times.setdefault(call_id, time_of(line))
        except UNEXPECTED_SHAPE:
            continue
    return times


def _says_still_running(output: object) -> bool:
    """True if the status lines at the top of a tool's output say that the command is still running."""
    status, _, _ = str(output).partition("\nOutput:")
    return "\nProcess running with session ID " in status


def _header(path: str) -> Payload:
    """Return what a transcript's first line says about the session, or {} if that line is not a header."""
    match next(jsonl.read(path), None):
        case {"type": "session_meta", "payload": dict(header)}:
            return header
    return {}


def _read_calls(item: Payload, session_id: str) -> list[ToolCall]:
    """Return the calls in an item: one for a command or an MCP tool, and one for each file that a patch wrote.

    Return no calls for a command that Codex killed, or for any other kind of item.
    """
    has_failed = item["status"] == "failed"
    match item["type"]:
        case "CommandExecution" if item["exit_code"] != _KILLED:
            line = item["command"][-1]  # of a list such as ["bash", "-lc", "make test"]
            call = ToolCall(item["id"], session_id, SHELL_TOOL, command=line)
            output = item.get("aggregated_output") or ""
            if has_failed:
                return [call._replace(error=shell.exit_error(item["exit_code"], output))]
            return [call._replace(output=output)]
        case "McpToolCall":
            tool = f"mcp__{item['server']}__{item['tool']}"
            error = _mcp_error(item) if has_failed else None
            return [ToolCall(item["id"], session_id, tool, other_input=item["arguments"], error=error)]
        case "FileChange":
            error = item["stderr"] if has_failed else None
            return _read_patch_calls(item, session_id, error)
        case _:
            return []


def _read_patch_calls(item: Payload, session_id: str, error: str | None) -> list[ToolCall]:
    """Return a call for each file that a patch adds or updates."""
    calls = []
    for index, (file, change) in enumerate(sorted(item["changes"].items())):
        if change["type"] != "delete":
            call_id = f"{item['id']}-{index}"  # the item has one id for all its files
            call = ToolCall(call_id, session_id, PATCH_TOOL, file, error=error)
            calls.append(_with_change(call, change))
    return calls


def _with_change(call: ToolCall, change: Payload) -> ToolCall:
    """Return `call` with the content of an added file, or with the old and new lines of an updated file's diff.

    An added file counts as a `WHOLE_FILE_WRITE`, and a moved file gets its new path.
    """
    if change["type"] == "add":
        return call._replace(tool=WHOLE_FILE_WRITE, new_text=change["content"])
    diff = change["unified_diff"].split("\n")
    return call._replace(
        file=change.get("move_path") or call.file,
        old_text="\n".join(line[1:] for line in diff if line.startswith((" ", "-"))),
        new_text="\n".join(line[1:] for line in diff if line.startswith((" ", "+"))),
    )


def _mcp_error(item: Payload) -> str:
    """Return the text of a failed tool's result, or Codex's message if the server gave none."""
    if item.get("error"):
        return str(item["error"]["message"])
    return "\n".join(block["text"] for block in item["result"]["content"] if block["type"] == "text")
