"""The hook's answers to Cursor."""

import json
import os
import sys

import pytest

from support.repo import PROTECTED
from tacitlint.agents.cursor import payloads
from tacitlint.core import jsonl
from tacitlint.core.project import Project
from tacitlint.learn.observing import journal

NO_NPM = {"bad": ["npm install"], "good": ["pnpm install"], "command": {"match": "npm install"}}
TODO = {"bad": ["TODO"], "good": ["x"], "grep": {"regex": "TODO"}}
WRITTEN = {"event": "postToolUse", "tool_output": '{"success":true}'}


def test_a_refusal_has_its_reason_for_both_the_editor_and_the_command_line(cursor):
    reply = cursor.write("a.py", "print(1)\n")
    reason = reply["agent_message"]
    assert "error[no-print]" in reason
    assert reply == {"permission": "deny", "user_message": reason, "agent_message": reason}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        pytest.param("x = 1\n", "log(1)\n", id="good"),
        pytest.param("x = 1\n", "", id="emptied"),
        pytest.param("print(1)\n", "x = 1\nprint(1)\n", id="beside an old finding"),
        pytest.param("\ufeffprint(1)\r\n", "x = 1\nprint(1)\n", id="saved on Windows"),
        pytest.param("x = 1\n", "x = '\ud800'\n", id="a lone surrogate"),
    ],
)
def test_an_edit_that_adds_no_finding_gets_no_reply(cursor, before, after):
    cursor.repo.commit({"a.py": before})
    assert cursor.write("a.py", after) == {}


def test_a_relative_path_starts_at_the_workspace(cursor):
    assert cursor.tool("Write", {"file_path": "a.py", "content": "print(1)"})["permission"] == "deny"


def test_deleting_a_protected_file_is_refused(cursor):
    cursor.repo.add_check("vendored", PROTECTED)
    cursor.repo.commit({"vendor/a.c": "int a;"})
    assert "error[vendored]" in cursor.delete("vendor/a.c")["user_message"]


@pytest.mark.parametrize(
    ("tool_input", "fields", "is_refused"),
    [
        pytest.param({"cwd": ""}, {"cwd": ""}, False, id="empty"),
        pytest.param({}, {}, False, id="absent"),
        pytest.param({}, {"cwd": "{root}/web"}, True, id="of the payload"),
        pytest.param({"cwd": "{root}/web"}, {"cwd": ""}, True, id="of the input"),
        pytest.param({"working_directory": "web"}, {}, True, id="as documented"),
    ],
)
def test_a_command_is_judged_in_its_folder(cursor, tool_input, fields, is_refused):
    def with_root(table):
        return {key: value.format(root=cursor.repo.root) for key, value in table.items()}

    cursor.repo.add_check("no-npm", NO_NPM | {"command": {"match": "npm install", "within": "web"}})
    cursor.repo.commit({"web/a.js": ""})
    reply = cursor.tool("Shell", {"command": "npm install", **with_root(tool_input)}, **with_root(fields))
    assert ("permission" in reply) == is_refused


def test_on_windows_a_workspace_loses_the_slash_before_its_drive(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    origin = payloads.read_origin({"hook_event_name": "stop", "workspace_roots": ["/c:/Users/a/repo"]})
    assert origin.cwd == "C:/Users/a/repo"


def test_a_question_becomes_a_refusal_until_the_user_approves(cursor):
    assert "needs the user's approval" in cursor.delete("checks/no-print.toml")["user_message"]
    cursor.send("beforeSubmitPrompt", prompt="approve")
    assert cursor.delete("checks/no-print.toml") == {}


def test_a_reminder_comes_after_the_tool(cursor):
    cursor.repo.add_check("todo", TODO | {"severity": "reminder"})
    assert cursor.write("a.txt", "TODO") == {}
    assert "reminder[todo]" in cursor.write("a.txt", "TODO", **WRITTEN)["additional_context"]


def test_at_the_start_the_model_is_told_of_a_broken_check(cursor):
    cursor.repo.write({"checks/broken.toml": "= 1"})
    assert "checks/broken.toml" in cursor.send("sessionStart")["additional_context"]


@pytest.mark.parametrize(
    ("tool", "tool_input"),
    [
        ("StrReplace", {"path": "a.py", "old_string": "x", "new_string": "print(1)"}),
        ("ApplyPatch", "*** Begin Patch\n*** Add File: a.py\n+print(1)\n*** End Patch"),
        ("Write", {"file_path": "a.py", "contents": "print(1)"}),
    ],
)
def test_an_edit_that_cannot_be_read_gets_a_notice(cursor, tool, tool_input):
    assert cursor.tool(tool, tool_input) == {}
    assert f"`{tool}`" in cursor.tool(tool, tool_input, **WRITTEN)["additional_context"]


@pytest.mark.parametrize("tool", ["Grep", "MCP:check_text"])
def test_another_tool_gets_no_notice(cursor, tool):
    tool_input = {"file_path": "a.py", "pattern": "x"} if tool == "Grep" else {"path": "a.py", "content": "x"}
    cursor.tool(tool, tool_input)
    assert cursor.tool(tool, tool_input, **WRITTEN) == {}


def test_a_malformed_payload_gets_no_reply_since_a_stray_one_would_block(cursor):
    assert cursor.tool("Shell", None) == {}


def test_a_file_from_the_shell_is_raised_once_a_turn(cursor):
    cursor.send("sessionStart")
    cursor.runs("echo 'print(1)' > a.py")
    follow_up = cursor.send("stop", status="completed", loop_count=0)["followup_message"]
    assert "error[no-print]" in follow_up
    cursor.send("beforeSubmitPrompt", prompt=follow_up)
    cursor.runs("echo 'print(2)' > b.py")
    assert cursor.send("stop", status="completed", loop_count=1) == {}


def test_the_work_of_an_aborted_turn_is_raised_after_the_next(cursor):
    cursor.send("sessionStart")
    cursor.runs("echo 'print(1)' > a.py")
    assert cursor.send("stop", status="aborted", loop_count=1) == {}
    cursor.send("beforeSubmitPrompt", prompt="Go on.")
    assert "a.py" in cursor.send("stop", status="completed", loop_count=1)["followup_message"]


def finished(**result):
    return {"event": "postToolUse", "tool_output": json.dumps(result)}


def failed(failure_type, is_interrupt=False):
    fields = {"error_message": "boom", "failure_type": failure_type, "is_interrupt": is_interrupt}
    return {"event": "postToolUseFailure", **fields}


def observed(repo):
    records = jsonl.read(journal.live_path(Project.find(os.fspath(repo.root))))
    return [(record["outcome"], record.get("error")) for record in records]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        pytest.param(finished(output="", exitCode=0), [("ok", None)], id="success"),
        pytest.param(finished(output="boom", exitCode=2), [("failed", "Exit code 2\nboom")], id="exit code"),
        pytest.param(failed("error"), [("failed", "boom")], id="failure"),
        pytest.param(failed("timeout"), [("failed", "boom")], id="time-out"),
        pytest.param(failed("permission_denied"), [], id="refused"),
        pytest.param(failed("error", is_interrupt=True), [], id="interrupted"),
        pytest.param({"event": "postToolUse"}, [], id="in the background"),
    ],
)
def test_a_command_is_observed_with_its_outcome(cursor, fields, expected):
    cursor.shell("make", **fields)
    assert observed(cursor.repo) == expected


def test_the_read_before_a_new_file_is_no_failure(cursor):
    cursor.tool("Read", {"file_path": "new.py"}, **failed("error"))
    assert observed(cursor.repo) == []
