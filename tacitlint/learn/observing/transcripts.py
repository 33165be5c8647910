"""Backfill observations from Claude Code's own transcripts."""

import glob
import os
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from tacitlint.core import host, jsonl, progress
from tacitlint.core.project import Project, relative_to
from tacitlint.learn.observing import calls, journal


def of(project: Project) -> list[str]:
    """A launch from a subfolder has a folder of its own, whose name only starts like the root's."""
    folders = {glob.escape(host.project_folder(root)) for root in (project.root, project.main_root)}
    return sorted({path for own in folders for path in glob.glob(f"{own}*/**/*.jsonl", recursive=True)})


def backfill(project: Project, paths: Sequence[str]) -> int:
    """Returns how many calls were new."""
    known: dict[str, set[Any]] = {}

    def ids_in(path: str) -> set[Any]:
        if path not in known:
            known[path] = {str(own.get("id")) for own in jsonl.read(path) if own.get("phase") == calls.RESULT}
        return known[path]

    added, seen = 0, ids_in(journal.live(project))
    for path in progress.track(paths, len(paths), "Reading transcripts"):
        fresh = []
        for own in _observations(project, path):
            if own["id"] not in seen and own["id"] not in ids_in(journal.archive(project, own["time"])):
                seen.add(own["id"])
                fresh.append(own)
        journal.append(project, fresh)
        added += len(fresh)
    return added


def _observations(project: Project, path: str) -> Iterator[dict[str, Any]]:
    asked: dict[str, dict[str, Any]] = {}
    for line in jsonl.read(path):
        try:
            for block in line["message"]["content"]:
                if block["type"] == "tool_use":
                    asked[block["id"]] = block
                elif block["type"] == "tool_result" and _has_run_here(project, line):
                    call = asked.pop(block["tool_use_id"])
                    payload = {
                        "session_id": line.get("sessionId") or os.path.basename(path).removesuffix(".jsonl"),
                        "tool_use_id": str(call["id"]),
                        "tool_name": call["name"],
                        "tool_input": call["input"],
                        "tool_response": line.get("toolUseResult"),
                        "error": block.get("content") if block.get("is_error") else None,
                    }
                    time = datetime.fromisoformat(line["timestamp"]).timestamp()
                    yield calls.observation(project, payload, calls.RESULT, time)
        except (LookupError, TypeError, ValueError, AttributeError):
            continue  # most lines are bookkeeping


def _has_run_here(project: Project, line: dict[str, Any]) -> bool:
    """A denied call never ran, and our own blocks must add no hits."""
    is_denied = "toolDenialKind" in line or line.get("permissionDecision", {}).get("decision") == "reject"
    cwd = os.path.realpath(line.get("cwd") or project.root)
    return not is_denied and any(relative_to(root, cwd) for root in (project.root, project.main_root))
