"""Payloads that the real CLI has sent."""

import sys

import pytest

from support.agents import data_folder, recorded_payload
from tacitlint.agents import all_agents, events
from tacitlint.agents.copilot import payloads

PAYLOADS = data_folder("copilot") / "payloads"


def load(name, **changes):
    return recorded_payload("copilot", name) | changes


def event(name, **changes):
    return payloads.read_event(load(name, **changes))


def after_command(text):
    return event("post-shell", tool_result={"result_type": "success", "text_result_for_llm": text})


@pytest.mark.parametrize("name", sorted(path.stem for path in PAYLOADS.iterdir()))
def test_a_payload_is_recognised_when_it_comes_through_claudes_settings(name):
    assert all_agents.sender_of(load(name)).name == "copilot"


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("pre-create", "new.py"),
        ("pre-edit", "app.py"),
        ("pre-patch", "bad.py"),
        ("native-pre-create", "bad.py"),
        ("native-pre-edit", "app.py"),
        ("native-pre-patch", "bad.py"),
    ],
)
def test_an_edit_names_its_file(name, file):
    assert event(name).paths == [f"/home/dev/project/{file}"]


@pytest.mark.parametrize("name", ["pre-shell", "native-pre-shell"])
def test_a_command_has_its_line(name):
    assert event(name).line == "echo hi"


def test_arguments_may_come_as_json_text():
    assert event("native-pre-shell", toolArgs='{"command": "ls"}').line == "ls"


def test_on_windows_the_tool_named_bash_is_powershell(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert event("pre-shell").is_powershell


def test_a_read_names_its_file():
    assert event("pre-read") == events.BeforeRead("/home/dev/project/app.py")


@pytest.mark.parametrize(
    ("name", "error"),
    [
        ("post-shell", None),
        ("native-post-shell", None),
        ("post-shell-exit-3", "Exit code 3\nout\noops"),
        ("post-edit", None),
        ("post-edit-failed", "No match found"),
    ],
)
def test_a_call_has_its_outcome(name, error):
    call = event(name).call
    assert (call.is_outcome_known, call.error) == (True, error)


def test_an_exit_code_within_the_output_is_not_the_commands():
    text = "<shellId: 0 completed with exit code 1>\n<shellId: 4 completed with exit code 0>"
    assert after_command(text).call.error is None


@pytest.mark.parametrize("where", ["background", "detached background"])
def test_a_command_in_the_background_has_no_outcome_yet(where):
    after = after_command(f"<command started in {where} with shellId: 2>")
    assert (after.is_still_running, after.call.is_outcome_known) == (True, False)


@pytest.mark.parametrize(
    ("name", "was_refused"), [("stop", False), ("native-stop", False), ("stop-again", True)]
)
def test_a_stop_ends_the_turn(name, was_refused):
    assert event(name).was_already_refused is was_refused


def test_the_end_of_a_session_names_its_transcript(monkeypatch):
    monkeypatch.setenv("COPILOT_HOME", "/home/dev/.copilot")
    assert event("session-end") == events.SessionEnd(load("stop")["transcript_path"])


def test_a_subagents_work_is_the_main_sessions():
    payload = load("pre-shell-subagent")
    origin = payloads.read_origin(payload)
    assert (origin.session_id, origin.subagent_id) == (payload["parent_agent_id"], payload["agent_id"])


@pytest.mark.parametrize("name", ["stop-subagent", "subagent-start", "subagent-stop"])
def test_a_subagent_neither_starts_nor_ends_a_turn(name):
    assert event(name) is None


@pytest.mark.parametrize(
    "changes",
    [
        pytest.param({"agent_id": "child", "parent_agent_id": "main"}, id="subagent"),
        pytest.param({"prompt": "<system_notification>\nDone.\n</system_notification>"}, id="notification"),
    ],
)
def test_some_prompts_are_not_the_users(changes):
    assert event("prompt", **changes) is None


@pytest.mark.parametrize(
    ("tool", "tool_input", "expected"),
    [
        ("files-write_file", {"path": "a.py", "content": ""}, events.UnknownEdit("files-write_file")),
        ("Edit", {"command": "insert", "path": "a.py", "new_str": ""}, events.UnknownEdit("Edit")),
        ("Edit", "*** Begin Patch\nnonsense", events.UnknownEdit("apply_patch")),
        ("Edit", {"command": "view", "path": "/a.py"}, events.BeforeRead("/a.py")),
        ("lint-format", {}, events.UnknownEdit("lint-format", is_likely=False)),
        ("run_task", {"id": "build"}, events.UnknownEdit("run_task", is_likely=False)),
        ("Grep", {"pattern": "x", "paths": "."}, None),
    ],
)
def test_only_a_call_that_may_write_is_an_unknown_edit(tool, tool_input, expected):
    assert event("pre-edit", tool_name=tool, tool_input=tool_input) == expected
