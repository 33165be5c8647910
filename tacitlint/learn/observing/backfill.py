"""Backfill observations from the transcripts that an agent keeps."""

import functools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from tacitlint.core import jsonl, progress
from tacitlint.core.project import Project
from tacitlint.learn.observing import calls, journal
from tacitlint.learn.observing.transcripts import Transcripts


def backfill(project: Project, transcripts: Transcripts, paths: Sequence[str]) -> int:
    """Add to the journal the calls that it lacks from the transcripts at `paths`, and return their number."""
    known_ids = set()
    # Some agents tell their hooks no id, so a call that a hook has observed can only be known by what it did.
    without_id: Counter[str] = Counter()
    for record in _finished_calls(journal.live_path(project)):
        call_id = str(record.get("id"))
        known_ids.add(call_id)
        if call_id.startswith(calls.MADE_UP_ID):
            without_id[_content(record)] += 1
    # Besides its live file, the journal has an archive for each month. Each is read once, and only if a call
    # is from its month.
    ids_in_archive = functools.cache(_finished_call_ids)
    added = 0
    for path in progress.track(paths, total=len(paths), label="Reading transcripts"):
        new_observations = []
        for call, time in transcripts.finished_calls(project, path):
            if call.id in known_ids or call.id in ids_in_archive(journal.archive_for_month(project, time)):
                continue
            observation = calls.observation(project, call, phase=calls.RESULT, time=time)
            if without_id[_content(observation)] > 0:
                without_id[_content(observation)] -= 1
                continue
            known_ids.add(observation["id"])
            new_observations.append(observation)
        journal.append(project, new_observations)
        added += len(new_observations)
    return added


def _finished_calls(journal_file: str) -> Iterator[Mapping[str, object]]:
    return (record for record in jsonl.read(journal_file) if record.get("phase") == calls.RESULT)


def _finished_call_ids(journal_file: str) -> set[str]:
    return {str(record.get("id")) for record in _finished_calls(journal_file)}


def _content(record: Mapping[str, object]) -> str:
    return repr((record.get("session"), record.get("input")))
