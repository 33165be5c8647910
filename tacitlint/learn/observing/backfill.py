"""Backfill observations from the transcripts that an agent keeps."""

import functools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from tacitlint.core import jsonl, progress
from tacitlint.core.project import Project
from tacitlint.learn.observing import calls, journal
from tacitlint.learn.observing.transcripts import Transcripts


def backfill(project: Project, transcripts: Transcripts, paths: Sequence[str]) -> int:
    """Copy the calls in the transcripts at `paths` to the journal, and return how many were added.

    A call is skipped if the journal already has it, or if it is not known whether the call succeeded.
    """
    known_ids, unmatched_contents = _live_ids_and_contents(project)
    # Besides its live file, the journal has an archive for each month. An archive is read only when a call
    # from that month comes up, and only once.
    ids_in_archive = functools.cache(_finished_call_ids)
    added = 0
    for path in progress.track(paths, total=len(paths), label="Reading transcripts"):
        new_observations = []
        for call, time in transcripts.finished_calls(project, path):
            if not call.is_outcome_known:  # as for a command that went on in the background
                continue
            if call.id in known_ids or call.id in ids_in_archive(journal.archive_for_month(project, time)):
                continue
            observation = calls.observation(project, call, phase=calls.RESULT, time=time)
            content = _content(observation)
            if unmatched_contents[content] > 0:  # a hook has recorded this call, under a made-up id
                unmatched_contents[content] -= 1
                continue
            known_ids.add(observation["id"])
            new_observations.append(observation)
        journal.append(project, new_observations)
        added += len(new_observations)
    return added


def _live_ids_and_contents(project: Project) -> tuple[set[str], Counter[str]]:
    """Return the ids of the live file's finished calls, and the `_content` of each call whose id is made up.

    Some agents give their hooks no id, so the hook makes one up. Only the content can match such a call with
    the same call in a transcript. The contents are counted, since a session may repeat a call.
    """
    ids = set()
    contents: Counter[str] = Counter()
    for record in _finished_calls(journal.live_path(project)):
        call_id = str(record.get("id"))
        ids.add(call_id)
        if call_id.startswith(calls.MADE_UP_ID):
            contents[_content(record)] += 1
    return ids, contents


def _finished_calls(journal_file: str) -> Iterator[Mapping[str, object]]:
    return (record for record in jsonl.read(journal_file) if record.get("phase") == calls.RESULT)


def _finished_call_ids(journal_file: str) -> set[str]:
    return {str(record.get("id")) for record in _finished_calls(journal_file)}


def _content(record: Mapping[str, object]) -> str:
    """Return a call's session and input as one string, for comparing calls without their ids."""
    return repr((record.get("session"), record.get("input")))
