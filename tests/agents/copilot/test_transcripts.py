"""A transcript that the real CLI wrote, cut down to its header and its tool calls."""

from pathlib import Path

import pytest

from support.agents import recorded_text
from tacitlint.agents.copilot import transcripts
from tacitlint.core import call_log
from tacitlint.core.project import Project


def save(repo, session_id, root):
    """Put the transcript where the CLI keeps it, as if the session had run in `root`."""
    path = repo.home / f".copilot/session-state/{session_id}/events.jsonl"
    path.parent.mkdir(parents=True)
    path.write_text(recorded_text("copilot", "transcripts/events.jsonl", root), encoding="utf-8")
    return str(path)


@pytest.fixture
def transcript(repo, monkeypatch):
    monkeypatch.setenv("COPILOT_HOME", str(repo.home / ".copilot"))
    return save(repo, "main", repo.root)


@pytest.fixture
def calls(repo, transcript):
    return [call for call, _ in transcripts.finished_calls(Project(str(repo.root)), transcript)]


def test_commands_have_their_outcome_unless_refused_or_in_the_background(calls):
    assert [(call.command, call.error) for call in calls if call.command and call.is_outcome_known] == [
        ("echo oops; (exit 3)", "Exit code 3\noops"),
        ("echo fine", None),
        ("echo nested", None),
    ]


def test_edits_have_their_texts_and_outcome(repo, calls):
    assert [(call.tool, call.file, call.new_text, call.error is None) for call in calls if call.file] == [
        ("Write", f"{repo.root}/new.py", "y = 2\n", True),
        ("Edit", f"{repo.root}/app.py", "2", True),
        ("Edit", f"{repo.root}/app.py", "2", False),
    ]


def test_a_refused_call_has_an_end_under_its_id_in_the_hook(transcript):
    call_id = call_log.call_id("", {"command": "echo refused", "description": "d"})
    assert call_id in transcripts.end_times(transcript)


def test_only_the_projects_sessions_are_listed(repo, transcript):
    save(repo, "other", f"{repo.root}-other")
    Path(save(repo, "empty", repo.root)).write_text("")
    assert transcripts.paths(Project(str(repo.root))) == [transcript]
