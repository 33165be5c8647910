"""Read the tool calls and the conversation in Claude Code's transcripts.

A transcript has one JSON object on each line. A line's `message` holds a list of blocks, such as a `text`, a
`tool_use` (the model calls a tool) or a `tool_result` (the call has ended).
"""

import glob
import os
import re
from collections.abc import Iterator

from tacitlint.agents.agent import Payload
from tacitlint.agents.claude import folders, payloads
from tacitlint.agents.transcript_records import UNEXPECTED_SHAPE, is_in_project, time_of, typed_text
from tacitlint.core import jsonl
from tacitlint.core.project import Project
from tacitlint.learn.observing.conversation import AgentMessage, ConversationEntry, UserMessage
from tacitlint.learn.observing.tool_call import ToolCall

# How the error starts if a call was refused. Older clients mark a refusal in no other way.
_REFUSAL_PATTERNS = (
    # By the user
    "The user doesn't want to ",
    r"\[Request interrupted by user",
    # By a permission rule or mode
    "Permission (to use|to read|to edit|for this) ",
    "File is in a directory that is denied",
    r".* was blocked(\. For security| by a deny rule)",
    # For lack of anyone to ask
    "Claude requested permissions ",
    ".* requires? approval",
    # By a hook. Some clients give only the hook's own words.
    "(Hook |Execution stopped by )?PreToolUse",
    r"\w+ operation blocked by hook",
    "tacitlint refused ",
    # Because another call of the same turn failed
    "Sibling tool call errored",
    "Cancelled: parallel tool call",
)
_REFUSAL = re.compile("|".join(_REFUSAL_PATTERNS))

# The error of a call that the user refused. `remark` is what the user typed with the refusal, if anything.
_REFUSAL_BY_USER = re.compile(
    r"""
    (?:The[ ]user[ ]doesn't[ ]want[ ]to|Permission[ ]for[ ]this[ ]tool[ ]use[ ]was[ ]denied)
    (?:[^\n]*the[ ]user[ ]said:\n(?P<remark>.*?)(?:\n\nNote:[ ]The[ ]user's.*)?\Z)?
    """,
    re.VERBOSE | re.DOTALL,
)
# A line with one of these keys has the user's role, but no person typed it: it is a subagent's prompt, a skill's
# text or a hook's output, a summary, or the agent's own plan.
_KEYS_OF_GENERATED_TURNS = ("isSidechain", "isMeta", "isCompactSummary", "planContent")
# These turns are generated too, but may have none of those keys.
_STARTS_OF_GENERATED_TURNS = ("[Request interrupted by user", "Stop hook feedback:")


def paths(project: Project) -> list[str]:
    """Return the transcript files that may hold work on the project."""
    transcripts: set[str] = set()
    for root in (project.root, project.main_root):  # these differ in a linked worktree
        # A launch from a subfolder has a separate transcript folder, whose name starts with the same prefix.
        prefix = glob.escape(folders.project_folder_prefix(root))
        transcripts.update(glob.glob(f"{prefix}*/**/*.jsonl", recursive=True))
    return sorted(transcripts)


def finished_calls(project: Project, path: str) -> Iterator[tuple[ToolCall, float]]:
    """Yield each call of a transcript that ran in the project, with the Unix time at which it ended."""
    tool_uses: dict[str, Payload] = {}  # by id, the calls whose result has not come yet
    for line in jsonl.read(path):
        cwd = line.get("cwd") or project.root
        try:
            for block in line["message"]["content"]:
                if block["type"] == "tool_use":
                    tool_uses[block["id"]] = block
                elif block["type"] == "tool_result" and is_in_project(project, cwd):
                    tool_use = tool_uses.pop(block["tool_use_id"])
                    call = _read_call(path, line, tool_use, tool_result=block)
                    if not _was_refused(line, call):
                        yield call, time_of(line)
        except UNEXPECTED_SHAPE:
            continue  # most lines are not messages with tool calls, and have other fields


def conversation(project: Project, path: str) -> Iterator[ConversationEntry]:
    """Yield, in order, what the user typed in the project, and what the agent said and did in any folder."""
    calls_by_id: dict[str, ToolCall] = {}  # a user's refusal names its call only by id
    for line in jsonl.read(path):
        try:
            if line["type"] == "assistant":
                for entry in _agent_entries(line):
                    if isinstance(entry, ToolCall):
                        calls_by_id[entry.id] = entry
                    yield entry
            elif line["type"] in ("user", "attachment") and is_in_project(project, line["cwd"]):
                yield from _user_messages(line, calls_by_id)
        except UNEXPECTED_SHAPE:
            continue  # a damaged line, or an attachment that is not a message


def _agent_entries(line: Payload) -> Iterator[AgentMessage | ToolCall]:
    """Yield what the agent said in a line, and the calls that it made there. The calls have no results yet."""
    for block in line["message"]["content"]:
        if block["type"] == "text":
            yield AgentMessage(str(block["text"]))
        elif block["type"] == "tool_use":
            payload = {"tool_use_id": block["id"], "tool_name": block["name"], "tool_input": block["input"]}
            yield payloads.read_tool_call(payload)


def _user_messages(line: Payload, calls_by_id: dict[str, ToolCall]) -> Iterator[UserMessage]:
    """Yield a message for each call that the user refused in a line, and then for any text that the user typed."""
    match line:
        # A prompt that is typed while the agent is at work is stored as an attachment.
        case {"attachment": {"type": "queued_command", "commandMode": "prompt"} as record}:
            content = record["prompt"]
        case _:
            record = line
            content = line["message"]["content"]
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
    session_id, time = line["sessionId"], time_of(line)

    for block in blocks:
        if block.get("is_error") and (refusal := _REFUSAL_BY_USER.match(_text_of(block))):
            remark = typed_text([refusal["remark"] or ""])
            yield UserMessage(session_id, time, remark, refused_call=calls_by_id[block["tool_use_id"]])

    is_typed_by_user = not _is_generated(line) and not _is_generated(record)
    if is_typed_by_user and (text := _typed_text_of(blocks)):
        yield UserMessage(session_id, time, text)


def _typed_text_of(blocks: list[Payload]) -> str:
    """Return what the user typed in a message's blocks, without the texts that Claude Code generated."""
    texts = [block["text"] for block in blocks if block["type"] == "text"]
    return typed_text(text for text in texts if not text.startswith(_STARTS_OF_GENERATED_TURNS))


def _is_generated(record: Payload) -> bool:
    """True if a line, or its attachment, is marked as a turn that no person typed."""
    origin = record.get("origin") or {"kind": "human"}
    return origin["kind"] != "human" or any(record.get(key) for key in _KEYS_OF_GENERATED_TURNS)


def end_times(path: str) -> dict[str, float]:
    """Return, by id, the time at which each call of a transcript ended, was refused or was interrupted."""
    times = {}
    for line in jsonl.read(path):
        try:
            for block in line["message"]["content"]:
                if block["type"] == "tool_result":
                    times[block["tool_use_id"]] = time_of(line)
        except UNEXPECTED_SHAPE:
            continue  # most lines are not messages with results, and have other fields
    return times


def _read_call(path: str, line: Payload, tool_use: Payload, tool_result: Payload) -> ToolCall:
    """Return a finished call, by rebuilding the payload that a hook would have got.

    `line` holds `tool_result`. The transcript's `path` gives the session id if the line has none.
    """
    payload = {
        "session_id": line.get("sessionId") or os.path.basename(path).removesuffix(".jsonl"),
        "tool_use_id": str(tool_use["id"]),
        "tool_name": tool_use["name"],
        "tool_input": tool_use["input"],
        "tool_response": line.get("toolUseResult"),
        "error": _text_of(tool_result) if tool_result.get("is_error") else None,
    }
    return payloads.read_tool_call(payload)


def _text_of(tool_result: Payload) -> str:
    """Return the text of a result, whose content is a string or a list of blocks."""
    content = tool_result.get("content") or ""
    if isinstance(content, str):
        return content
    return "\n".join(block["text"] for block in content if block["type"] == "text")


def _was_refused(line: Payload, call: ToolCall) -> bool:
    """True if the call never ran. Its error then says nothing about the command or the edit itself."""
    was_rejected = line.get("permissionDecision", {}).get("decision") == "reject"
    if was_rejected or "toolDenialKind" in line:  # how newer clients mark a refusal
        return True
    error = (call.error or "").removeprefix("<tool_use_error>")
    return bool(_REFUSAL.match(error))
