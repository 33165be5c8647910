"""Read the tool calls in Gemini CLI's transcripts.

A session's transcript is `chats/session-*.jsonl` in a project folder, and those of its subagents are in
`chats/<session id>/`. The first line names the session. A message is written again whenever it changes.
"""

import glob
import os
from collections.abc import Iterator
from typing import NamedTuple

from tacitlint.agents.agent import Payload
from tacitlint.agents.gemini import folders, tool_calls
from tacitlint.agents.transcript_records import UNEXPECTED_SHAPE, is_in_project, time_of
from tacitlint.core import call_log, jsonl
from tacitlint.core.project import Project
from tacitlint.learn.observing.tool_call import ToolCall

# How the error starts if a call was refused.
_REFUSALS = (
    "Tool execution blocked",  # by a hook
    "Agent execution stopped by hook",
    "Tool execution denied by policy",
    "Tool execution for ",  # for lack of anyone to ask
    "Path not in workspace",
)


class _Record(NamedTuple):
    """What a transcript says of a call that has ended."""

    call: ToolCall
    tool_input: Payload
    was_refused: bool  # or interrupted. It is then neither a failure to learn from nor a hit on a lesson.
    end_time: float


def paths(project: Project) -> list[str]:
    """Return the transcripts of the sessions that were launched in the project."""
    transcripts = []
    for folder in folders.project_folders():
        if is_in_project(project, folders.launch_folder(folder)):
            transcripts += glob.glob(os.path.join(glob.escape(folder), "chats", "*.jsonl"))
    return sorted(transcripts)


def finished_calls(project: Project, path: str) -> Iterator[tuple[ToolCall, float]]:
    """Yield each call of a session that ran in the project, with the Unix time at which it ended."""
    cwd = _launch_folder(path) or project.root
    if not is_in_project(project, cwd):
        return
    for record in _records(path, cwd):
        if not record.was_refused:
            yield record.call, record.end_time


def end_times(path: str) -> dict[str, float]:
    """Return, by id, the time at which each call of a session ended, was refused or was interrupted."""
    records = _records(path, _launch_folder(path))
    # The hook gets no ids from Gemini CLI, so it knows a call by its input.
    return {call_log.call_id(None, record.tool_input): record.end_time for record in records}


def _records(path: str, cwd: str) -> list[_Record]:
    """Return the calls of a session and of its subagents, in the order in which they ended."""
    first_line: Payload = next(jsonl.read(path), {})
    session_id = str(first_line.get("sessionId") or os.path.basename(path))
    subagent_folder = os.path.join(os.path.dirname(path), session_id)
    records: dict[str, _Record] = {}
    for file in [path, *glob.glob(os.path.join(glob.escape(subagent_folder), "*.jsonl"))]:
        for message in jsonl.read(file, types={"toolCalls": list}):
            for entry in message["toolCalls"]:
                try:
                    if entry["status"] in ("success", "error", "cancelled"):
                        records[entry["id"]] = _read_record(entry, session_id, cwd)
                except UNEXPECTED_SHAPE:
                    continue  # such as a call that lacks an argument
    return sorted(records.values(), key=lambda record: record.end_time)


def _read_record(entry: Payload, session_id: str, cwd: str) -> _Record:
    """Read one of the `toolCalls` of a message."""
    response = entry["result"][0]["functionResponse"]["response"] if entry.get("result") else {}
    error = str(response.get("error", "")) if entry["status"] == "error" else None
    call = tool_calls.read_request(entry["name"], entry["args"], session_id, cwd)
    # Gemini CLI's ids are made of the time and a counter, so two sessions may have the same one.
    call = call._replace(id=f"{session_id}:{entry['id']}")
    return _Record(
        call=tool_calls.with_result(call, response.get("output"), entry.get("resultDisplay"), error),
        tool_input=entry["args"],
        was_refused=entry["status"] == "cancelled" or (error or "").startswith(_REFUSALS),
        end_time=time_of(entry),
    )


def _launch_folder(path: str) -> str:
    chats_folder = os.path.dirname(path)
    return folders.launch_folder(os.path.dirname(chats_folder))
