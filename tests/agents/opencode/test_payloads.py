import json

import pytest

from tacitlint.agents import events
from tacitlint.agents.opencode import payloads
from tacitlint.agents.opencode.folders import PLUGIN_FILE
from tacitlint.hook import dispatch
from tacitlint.hook.options import Options

COMMAND = {"tool": "bash", "args": {"command": "make"}}


def read(event, **fields):
    return payloads.read_event({"event": event, "sessionID": "one", "cwd": "/project"} | fields)


def before_tool(repo, tool, arguments):
    payload = {"event": "tool.execute.before", "sessionID": str(repo.root), "cwd": str(repo.root)}
    payload |= {"tool": tool, "args": arguments}
    return json.loads(
        dispatch.respond(Options(["--agent", "opencode", "--answer"]), json.dumps(payload)) or "{}"
    )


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
def test_a_command_s_outcome(fields, error, is_outcome_known):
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
        pytest.param({"parts": [{"text": "A task ended", "synthetic": True}]}, None, id="OpenCode's own"),
        pytest.param({"parts": [{"text": "Fix it"}], "subagentID": "two"}, None, id="a subagent's"),
    ],
)
def test_a_prompt_is_only_what_the_user_wrote(fields, event):
    assert read("chat.message", **fields) == event


@pytest.mark.parametrize("arguments", ["text", {"filePath": 1, "command": 2, "patchText": "hello"}])
@pytest.mark.parametrize("tool", ["read", "bash", "apply_patch"])
def test_arguments_that_opencode_will_reject_get_no_reply(no_print, tool, arguments):
    assert before_tool(no_print, tool, arguments) == {}


def test_an_unknown_edit_gets_a_notice(no_print):
    reply = before_tool(no_print, "multiedit", {"filePath": "a.py", "edits": []})
    assert "`multiedit`" in reply["notice"]


def test_any_edit_of_the_plugin_needs_approval(no_print):
    no_print.commit({PLUGIN_FILE: "run('tacitlint-hook')\n"})
    reply = before_tool(
        no_print, "edit", {"filePath": PLUGIN_FILE, "oldString": "run(", "newString": "false && run("}
    )
    assert "needs the user's approval" in reply["refusal"]


@pytest.mark.parametrize("line", [f"rm {PLUGIN_FILE}", "rm -r .opencode", f"sed -i 1d {PLUGIN_FILE}"])
def test_a_command_that_changes_the_plugin_needs_approval(no_print, line):
    no_print.commit({PLUGIN_FILE: "run('tacitlint-hook')\n"})
    assert "needs the user's approval" in before_tool(no_print, "bash", {"command": line})["refusal"]
