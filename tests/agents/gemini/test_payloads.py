"""Gemini CLI's recorded payloads as events."""

import sys

import pytest

from support.agents import RECORDED_ROOT, recorded_payload
from tacitlint.agents import events
from tacitlint.agents.all_agents import AGENTS
from tacitlint.agents.edits import predict

GEMINI = AGENTS["gemini"]


def recorded(name, root=RECORDED_ROOT, **tool_input):
    """Return a payload of the real client, moved to `root`, with some of the tool's input replaced."""
    payload = recorded_payload("gemini", name, root)
    payload.get("tool_input", {}).update(tool_input)
    return payload


@pytest.mark.parametrize(
    ("name", "event"),
    [
        ("session-start", events.SessionStart),
        ("prompt", events.UserPrompt),
        ("pre-write", events.BeforeEdit),
        ("pre-replace", events.BeforeEdit),
        ("pre-read", events.BeforeRead),
        ("pre-shell", events.BeforeCommand),
        ("post-write", events.AfterTool),
        ("stop", events.TurnEnd),
        ("session-end", events.SessionEnd),
        ("pre-compress", type(None)),
        ("pre-invoke-agent", type(None)),
    ],
)
def test_the_event_of_a_recorded_payload(name, event):
    assert type(GEMINI.read_event(recorded(name))) is event


@pytest.mark.parametrize(
    ("name", "has_failed"),
    [
        ("post-shell", False),
        ("post-shell-exit-3", True),
        ("post-replace", False),
        ("post-replace-failed", True),
    ],
)
def test_the_outcome_of_a_recorded_call(name, has_failed):
    assert (GEMINI.read_event(recorded(name)).call.error is not None) == has_failed


def test_a_prompt_is_read_without_the_context_in_front_of_it():
    assert GEMINI.read_event(recorded("prompt")).text == "go"


def test_the_second_end_of_a_turn_was_already_refused():
    assert GEMINI.read_event(recorded("stop-again")).was_already_refused


def test_a_command_runs_in_its_dir_path():
    assert GEMINI.read_origin(recorded("pre-shell-dir-path")).cwd == "/home/dev/project/sub"


def test_a_command_is_for_powershell_on_windows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert GEMINI.read_event(recorded("pre-shell")).is_powershell


@pytest.mark.parametrize(("name", "is_likely"), [("pre-write", True), ("pre-invoke-agent", False)])
def test_an_mcp_tool_is_a_likely_edit_if_it_takes_a_file_and_a_text(name, is_likely):
    event = GEMINI.read_event(recorded(name) | {"tool_name": "mcp_team_run"})
    assert event == events.UnknownEdit("mcp_team_run", is_likely)


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [
        pytest.param("pre-write", "@new/a.py", "new/a.py", id="at sign"),
        pytest.param("pre-write", "@/a.py", "a.py", id="at sign and slash"),
        pytest.param("pre-write", "@scope/a.py", "@scope/a.py", id="a folder with an at sign"),
        pytest.param("pre-write", "a%20b.py", "a b.py", id="percent"),
        pytest.param("pre-write", "only.py", "only.py", id="a write is not searched for"),
        pytest.param("pre-replace", "er/only.py", "deep/er/only.py", id="suffix"),
        pytest.param("pre-replace", "nly.py", "nly.py", id="part of a name"),
        pytest.param("pre-replace", "top.py", "top.py", id="the file that exists comes first"),
    ],
)
def test_the_file_that_a_path_means(repo, name, typed, meant):
    repo.write(dict.fromkeys(["@scope/x.py", "deep/er/only.py", "top.py", "deep/top.py"], ""))
    assert GEMINI.read_event(recorded(name, repo.root, file_path=typed)).paths == [str(repo.root / meant)]


def test_a_suffix_of_two_files_is_not_guessed(repo):
    repo.write({"a/app.py": "return 1\n", "b/app.py": "return 1\n"})
    prediction = predict(GEMINI.read_event(recorded("pre-replace", repo.root)).edits)
    assert prediction.unsure_paths == [str(repo.root / "a/app.py"), str(repo.root / "b/app.py")]
