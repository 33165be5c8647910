"""Read the tool calls in Claude Code's transcripts."""

import glob
import os
from collections.abc import Iterator
from datetime import datetime

from tacitlint.agents.agent import Payload
from tacitlint.agents.claude import folders, payloads
from tacitlint.core import jsonl
from tacitlint.core.project import Project
from tacitlint.core.roots import relative_to
from tacitlint.learn.observing.tool_call import ToolCall


def paths(project: Project) -> list[str]:
    """Return the transcript files that may hold work on the project."""
    transcripts: set[str] = set()
    for root in (project.root, project.main_root):  # these differ in a linked worktree
        # A launch from a subfolder has a separate folder, whose name starts like the root's.
        folder = glob.escape(folders.project_folder(root))
        transcripts.update(glob.glob(f"{folder}*/**/*.jsonl", recursive=True))
    return sorted(transcripts)


def finished_calls(project: Project, path: str) -> Iterator[tuple[ToolCall, float]]:
    """Yield each call of a transcript that ran in the project, with the time at which it ended."""
    tool_uses: dict[str, Payload] = {}  # by id, the calls whose result has not come yet
    for line in jsonl.read(path):
        try:
            for block in line["message"]["content"]:
                if block["type"] == "tool_use":
                    tool_uses[block["id"]] = block
                elif block["type"] == "tool_result" and _ran_in_project(project, line):
                    tool_use = tool_uses.pop(block["tool_use_id"])
                    call = _read_call(path, line, tool_use, tool_result=block)
                    yield call, datetime.fromisoformat(line["timestamp"]).timestamp()
        except (LookupError, TypeError, ValueError, AttributeError):
            continue  # most lines are not messages with tool calls, and have other fields


def _read_call(path: str, line: Payload, tool_use: Payload, tool_result: Payload) -> ToolCall:
    """Return a tool call from the transcript at `path`, by rebuilding the payload that a hook would have got."""
    payload = {
        "session_id": line.get("sessionId") or os.path.basename(path).removesuffix(".jsonl"),
        "tool_use_id": str(tool_use["id"]),
        "tool_name": tool_use["name"],
        "tool_input": tool_use["input"],
        "tool_response": line.get("toolUseResult"),
        "error": tool_result.get("content") if tool_result.get("is_error") else None,
    }
    return payloads.read_tool_call(payload)


def _ran_in_project(project: Project, line: Payload) -> bool:
    """Return True if the call was not refused, and ran in the project.

    A call that tacitlint refused never happened, so it must not be counted as a hit on a lesson.
    """
    if "toolDenialKind" in line or line.get("permissionDecision", {}).get("decision") == "reject":
        return False
    cwd = os.path.realpath(line.get("cwd") or project.root)
    # `relative_to` gives None for a path outside `root`. `main_root` is the root of the main worktree.
    return any(relative_to(root, cwd) for root in (project.root, project.main_root))
