"""The plugin's payloads as events."""

import pytest

from tacitlint.agents import events
from tacitlint.agents.opencode import payloads

COMMAND = {"tool": "bash", "args": {"command": "make"}}


def read(event, **fields):
    return payloads.read_event({"event": event, "sessionID": "one", "cwd": "/project"} | fields)


@pytest.mark.parametrize(
    ("fields", "error", "is_outcome_known"),
    [
        pytest.param({"exit": 0, "output": "ok"}, None, True, id="success"),
        pytest.param({"exit": 2, "output": "no rule"}, "Exit code 2\nno rule", True, id="failure"),
        pytest.param({"exit": None}, "Interrupted", False, id="interrupted"),
        pytest.param({"error": "No such folder"}, "No such folder", True, id="not started"),
        pytest.param({"error": "The user rejected it"}, "The user rejected it", False, id="refused"),
    ],
)
def test_a_commands_outcome(fields, error, is_outcome_known):
    call = read("tool.execute.after", **COMMAND, **fields).call
    assert (call.error, call.is_outcome_known) == (error, is_outcome_known)


def test_a_patch_is_observed_as_an_edit_of_the_first_file_that_it_writes():
    patch = "*** Begin Patch\n*** Delete File: a\n*** Update File: b\n@@\n 0\n-1\n+2\n*** End Patch"
    call = read("tool.execute.after", tool="apply_patch", args={"patchText": patch}).call
    assert (call.file, call.old_text, call.new_text) == ("b", "0\n1", "0\n2")


def test_a_command_runs_in_its_workdir():
    payload = {
        "event": "x",
        "sessionID": "one",
        "cwd": "/project",
        "tool": "bash",
        "args": {"workdir": "../web"},
    }
    assert payloads.read_origin(payload).cwd == "/web"


def test_a_foreign_tool_may_change_files():
    event = read("tool.execute.before", tool="db_migrate", args={})
    assert event == events.UnknownEdit("db_migrate", is_likely=False)


@pytest.mark.parametrize(
    ("fields", "event"),
    [
        pytest.param({"finish": "stop"}, events.TurnEnd(False), id="finished"),
        pytest.param({"finish": "tool-calls"}, events.TurnEnd(True), id="permission refused"),
        pytest.param({"finish": "tool-calls", "error": "MessageAbortedError"}, None, id="aborted"),
        pytest.param({}, None, id="unfinished"),
        pytest.param({"finish": "stop", "subagentID": "two"}, None, id="subagent"),
    ],
)
def test_the_end_of_a_turn(fields, event):
    assert read("session.idle", **fields) == event


@pytest.mark.parametrize(
    ("fields", "event"),
    [
        pytest.param(
            {"parts": [{"text": "Fix it"}, {"text": "A file's text", "synthetic": True}]},
            events.UserPrompt("Fix it"),
            id="with an attachment",
        ),
        pytest.param(
            {"parts": [{"text": "A task ended", "synthetic": True}]}, None, id="written by OpenCode"
        ),
        pytest.param({"parts": [{"text": "Fix it"}], "subagentID": "two"}, None, id="a subagent's"),
    ],
)
def test_a_prompt_is_only_what_the_user_wrote(fields, event):
    assert read("chat.message", **fields) == event
