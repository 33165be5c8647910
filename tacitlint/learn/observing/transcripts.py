"""Backfill observations from the transcripts that an agent keeps."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from tacitlint.core import jsonl, progress
from tacitlint.core.project import Project
from tacitlint.learn.observing import calls, journal
from tacitlint.learn.observing.tool_call import ToolCall


class Transcripts(Protocol):
    """The transcripts of one agent."""

    def paths(self, project: Project) -> list[str]:
        """Return the transcript files that may hold work on the project."""

    def finished_calls(self, project: Project, path: str) -> Iterator[tuple[ToolCall, float]]:
        """Yield each call of a transcript that ran in the project, with the time at which it ended."""


def backfill(project: Project, transcripts: Transcripts, paths: Sequence[str]) -> int:
    """Returns how many calls were new."""
    known: dict[str, set[Any]] = {}

    def ids_in(path: str) -> set[Any]:
        if path not in known:
            known[path] = {str(own.get("id")) for own in jsonl.read(path) if own.get("phase") == calls.RESULT}
        return known[path]

    added, seen = 0, ids_in(journal.live(project))
    for path in progress.track(paths, len(paths), "Reading transcripts"):
        fresh = []
        for call, time in transcripts.finished_calls(project, path):
            own = calls.observation(project, call, calls.RESULT, time)
            if own["id"] not in seen and own["id"] not in ids_in(journal.archive(project, own["time"])):
                seen.add(own["id"])
                fresh.append(own)
        journal.append(project, fresh)
        added += len(fresh)
    return added
