"""Read the tool calls and the conversation in Gemini CLI's transcripts.

A session's transcript is `chats/session-*.jsonl` in a project folder, and those of its subagents are in
`chats/<session id>/`. The first line names the session. A message is written again whenever it changes.
"""

import glob
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from tacitlint.agents.agent import Payload
from tacitlint.agents.gemini import folders, tool_calls
from tacitlint.agents.transcript_records import UNEXPECTED_SHAPE, is_in_project, time_of, typed_text
from tacitlint.core import call_log, jsonl
from tacitlint.core.project import Project
from tacitlint.learn.observing.conversation import AgentMessage, ConversationEntry, UserMessage
from tacitlint.learn.observing.tool_call import ToolCall

# How the error starts if a call was refused.
_REFUSALS = (
    "Tool execution blocked",  # by a hook
    "Agent execution stopped by hook",
    "Tool execution denied by policy",
    "Tool execution for ",  # for lack of anyone to ask
    "Path not in workspace",
)
_PLAN_REFUSAL = "Feedback: "  # how the result starts if the user refused a plan with a remark
# A slash command such as `/help`, or a refusal by our Stop gate, which is recorded as if the user had typed it.
_GENERATED_TURN = re.compile(r"/[\w:-]+(?:\s|$)|tacitlint found ")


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
    """Yield each call that ran in the project and was not refused, with the Unix time at which it ended."""
    cwd = _launch_folder(path) or project.root
    if not is_in_project(project, cwd):
        return
    for record in _records(path, cwd):
        if not record.was_refused:
            yield record.call, record.end_time


def conversation(project: Project, path: str) -> Iterator[ConversationEntry]:
    """Yield, in order, what the user typed in the project and what the agent said and did."""
    cwd = _launch_folder(path) or project.root
    if not is_in_project(project, cwd):
        return
    session_id = _session_id(path)
    # A message is written again whenever it changes. The dict keeps its first position and its last version.
    latest_versions = {message["id"]: message for message in jsonl.read(path, types={"id": str, "type": str})}
    for message in latest_versions.values():
        try:
            if message["type"] == "gemini":
                yield AgentMessage("\n".join(_texts(message["content"])))
                for entry in message.get("toolCalls", []):
                    yield from _call_and_refusal(entry, session_id, cwd)
            elif message["type"] == "user":
                # If files or a command's text were added to `content`, `displayContent` has what was typed.
                text = typed_text(_texts(message.get("displayContent") or message["content"]))
                if text and not _GENERATED_TURN.match(text):
                    yield UserMessage(session_id, time_of(message), text)
        except UNEXPECTED_SHAPE:
            continue  # a damaged message, or another version's


def _texts(content: str | list[Payload]) -> list[str]:
    """Return the texts in a message's content, which is one text or a list of parts."""
    if isinstance(content, str):
        return [content]
    return [part["text"] for part in content if "text" in part]


def _call_and_refusal(entry: Payload, session_id: str, cwd: str) -> Iterator[ConversationEntry]:
    """Yield the call of one `toolCalls` entry. If the user refused a plan with a remark, yield the remark too."""
    call = tool_calls.read_request(entry["name"], entry["args"], session_id, cwd)
    yield call
    result = str(entry.get("resultDisplay"))
    if entry["name"] == "exit_plan_mode" and result.startswith(_PLAN_REFUSAL):
        yield UserMessage(session_id, time_of(entry), result.removeprefix(_PLAN_REFUSAL), refused_call=call)


def end_times(path: str) -> dict[str, float]:
    """Return when each call of a session ended, was refused or was interrupted, by the hook's id for it."""
    records = _records(path, _launch_folder(path))
    # The hook gets no ids from Gemini CLI, so it knows a call by its input.
    return {call_log.call_id(None, record.tool_input): record.end_time for record in records}


def _records(path: str, cwd: str) -> list[_Record]:
    """Return the ended calls of a session and of its subagents, in the order in which they ended."""
    session_id = _session_id(path)
    subagent_folder = os.path.join(os.path.dirname(path), session_id)
    records: dict[str, _Record] = {}  # by id, since a call is written again whenever its message changes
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


def _session_id(path: str) -> str:
    first_line: Payload = next(jsonl.read(path), {})
    return str(first_line.get("sessionId") or os.path.basename(path))


def _launch_folder(path: str) -> str:
    """Return the folder in which a transcript's session was launched, or "" if it is not recorded."""
    chats_folder = os.path.dirname(path)
    return folders.launch_folder(os.path.dirname(chats_folder))
