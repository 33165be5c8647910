"""A session that the real client wrote, cut down to its headers and its tool calls."""

from pathlib import Path

import pytest

from support.agents import data_folder, recorded_text
from tacitlint.agents.gemini import transcripts
from tacitlint.core.project import Project

CHATS = data_folder("gemini") / "transcripts"
FINISHED_CALLS = 12  # two more were refused, and one went on in the background


def store_session(repo, launched_in):
    """Store the recorded session as one that was launched in some folder, and return its transcript's path."""
    folder = repo.home / ".gemini/tmp/project"
    repo.write({folder / ".project_root": str(launched_in)})
    for file in CHATS.rglob("*.jsonl"):
        text = recorded_text("gemini", file, launched_in)
        repo.write({folder / "chats" / file.relative_to(CHATS): text})
    (path,) = folder.glob("chats/*.jsonl")
    return path


@pytest.fixture
def calls(repo):
    path = store_session(repo, repo.root)
    return [call for call, _ in transcripts.finished_calls(Project(str(repo.root)), str(path))]


@pytest.fixture
def commands(calls):
    return {call.command: call for call in calls if call.command}


@pytest.mark.parametrize("folder", [pytest.param(".", id="root"), pytest.param("src", id="subfolder")])
def test_every_call_that_was_not_refused_is_backfilled(repo, folder):
    store_session(repo, repo.root / folder)
    assert repo.json("mine", "--transcripts")["observations"] == FINISHED_CALLS


def test_a_session_is_backfilled_once(repo):
    store_session(repo, repo.root)
    repo.cli("mine", "--transcripts")
    assert "Read 1 transcript: 0 new calls." in repo.cli("mine", "--transcripts").stderr


def test_the_sessions_of_a_project_with_a_longer_name_are_left_out(repo):
    store_session(repo, f"{repo.root}-two")
    assert repo.json("mine", "--transcripts")["observations"] == 0


def test_damaged_lines_are_skipped(repo):
    path = store_session(repo, repo.root)
    with path.open("a") as file:
        file.write('{"toolCalls": [1, {"status": "success"}]}\n{"toolCalls": null}\n{"id": "cut sho')
    assert repo.json("mine", "--transcripts")["observations"] == FINISHED_CALLS


def test_a_command_has_failed_only_if_its_exit_code_is_not_zero(commands):
    assert {line: call.error for line, call in commands.items()} == {
        "echo hi": None,
        "echo oops >&2; exit 3": "Exit code 3\noops",
        'echo "Exit Code: 9"; pwd': None,
        "sleep 1": None,
        "echo inner": None,
    }


def test_the_outcome_of_a_command_in_the_background_is_unknown(commands):
    assert [line for line, call in commands.items() if not call.is_outcome_known] == ["sleep 1"]


def test_a_subagents_call_belongs_to_its_parents_session(commands):
    assert commands["echo inner"].session_id == commands["echo hi"].session_id


def test_an_edit_has_its_texts_and_its_outcome(calls):
    edits = [call for call in calls if call.new_text is not None]
    assert [(Path(call.file).name, call.old_text, call.new_text, call.error is None) for call in edits] == [
        ("new.py", "", "y = 2\n", True),
        ("app.py", "return 1", "return 2", True),
        ("app.py", "nothing", "2", False),
        ("app.py", "def f():\n    return 2\n", "z = 3\n", True),
    ]
