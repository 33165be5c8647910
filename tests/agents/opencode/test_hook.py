"""The hook's answers to OpenCode's plugin."""

import pytest

from support.agents import (
    send,
)
from tacitlint.agents.opencode.folders import PLUGIN_FILE


def before_tool(repo, tool, arguments):
    payload = {"event": "tool.execute.before", "sessionID": str(repo.root), "cwd": str(repo.root)}
    return send(payload | {"tool": tool, "args": arguments}, "--agent", "opencode", "--answer").answer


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
