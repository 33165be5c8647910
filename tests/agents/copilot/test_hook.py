"""The hook's answers to the CLI and to VS Code."""

import json
import time
import uuid

import pytest

from support.agents import send
from tacitlint.hook import fast_path
from tacitlint.hook.options import Options

OURS = ["--agent", "copilot", "--answer"]
NO_TOUCH = {"bad": ["touch a"], "good": ["ls"], "command": {"match": "touch"}}
BAD_PATCH = "*** Begin Patch\n*** Add File: a.py\n+print(1)\n*** End Patch"


class Client:
    def __init__(self, repo):
        self.repo = repo
        self.session_id = uuid.uuid4().hex

    def payload(self, event, **fields):
        common = {"session_id": self.session_id, "timestamp": uuid.uuid4().hex, "cwd": str(self.repo.root)}
        return common | {"hook_event_name": event} | fields

    def send(self, event, arguments=OURS, **fields):
        return send(self.payload(event, **fields), *arguments)

    def before(self, tool, tool_input, **fields):
        return self.send("PreToolUse", tool_name=tool, tool_input=tool_input, **fields)

    def after_command(self, tool_input, text, **fields):
        result = {"result_type": "success", "text_result_for_llm": text}
        return self.send("PostToolUse", tool_name="Bash", tool_input=tool_input, tool_result=result, **fields)


@pytest.fixture
def client(no_print, monkeypatch):
    no_print.add_check("no-touch", NO_TOUCH)
    no_print.commit({"app.py": "x = 1\n"})
    monkeypatch.chdir(no_print.root)
    monkeypatch.setenv("COPILOT_HOME", str(no_print.home / ".copilot"))
    client = Client(no_print)
    client.send("SessionStart", source="new")
    return client


@pytest.mark.parametrize("arguments", [OURS, ["--answer"]], ids=["our file", "Claude's file"])
def test_every_tool_that_makes_a_mistake_is_refused(client, arguments):
    replacement = {"filePath": "app.py", "oldString": "x = 1", "newString": "print(1)"}
    calls = [
        ("Write", {"path": "a.py", "file_text": "print(1)"}),
        ("Edit", {"path": "app.py", "old_str": "x = 1", "new_str": "print(1)"}),
        ("Edit", BAD_PATCH),
        ("Bash", {"command": "touch a"}),
        ("create_file", {"filePath": "a.py", "content": "print(1)"}),
        ("replace_string_in_file", replacement),
        ("multi_replace_string_in_file", {"replacements": [replacement]}),
        ("apply_patch", {"input": BAD_PATCH}),
        ("run_in_terminal", {"command": "touch a"}),
    ]
    assert [call for call in calls if client.before(*call, arguments=arguments).decision != "deny"] == []


def test_frequent_harmless_calls_take_the_fast_path(client):
    time.sleep(0.1)  # no manifest is written until the project's files are a moment old
    client.send("UserPromptSubmit", prompt="Go.")
    calls = [
        ("Read", {"path": "app.py"}),
        ("Write", {"path": "a.py", "file_text": "y = 1"}),
        ("Edit", {"path": "app.py", "old_str": "1", "new_str": "2"}),
        ("Edit", BAD_PATCH.replace("print", "log")),
        ("Bash", {"command": "ls"}),
        ("Grep", {"pattern": "x"}),
        ("read_file", {"filePath": "app.py"}),
        ("create_file", {"filePath": "a.py", "content": "y = 1"}),
        ("replace_string_in_file", {"filePath": "app.py", "oldString": "1", "newString": "2"}),
        ("apply_patch", {"input": BAD_PATCH.replace("print", "log")}),
        ("run_in_terminal", {"command": "ls"}),
    ]
    payloads = [client.payload("PreToolUse", tool_name=tool, tool_input=fields) for tool, fields in calls]
    assert [
        payload for payload in payloads if not fast_path.handle_silently(Options(OURS), json.dumps(payload))
    ] == []


def test_under_its_native_names_the_cli_reads_a_denial_at_the_top_level(client):
    call = {"toolName": "create", "toolArgs": {"path": "a.py", "file_text": "print(1)"}}
    payload = {"sessionId": client.session_id, "timestamp": 1, "cwd": str(client.repo.root)} | call
    assert send(payload).answer["permissionDecision"] == "deny"


def test_an_inexact_edit_passes_and_the_model_is_told(client):
    reply = client.before("Edit", {"path": "app.py", "old_str": "x = 1 ", "new_str": "print(1)"})
    assert reply.decision is None
    assert "app.py is not checked until the end of the turn" in reply.context


def test_a_refused_stop_reaches_the_cli_and_vs_code(client):
    client.before("Bash", {"command": "make"})
    client.repo.write({"a.py": "print(1)\n"})
    answer = client.send("Stop").answer
    assert (answer["decision"], answer["hookSpecificOutput"]["decision"]) == ("block", "block")


def test_what_a_subagent_writes_is_raised_when_the_main_agent_stops(client):
    subagent = {"session_id": "child", "agent_id": "child", "parent_agent_id": client.session_id}
    client.before("Read", {"path": "app.py"})
    client.before("Bash", {"command": "make"}, **subagent)
    client.repo.write({"a.py": "print(1)\n"})
    client.after_command({"command": "make"}, "<shellId: 0 completed with exit code 0>", **subagent)
    assert "a.py:1:1" in client.send("Stop").reason


def test_what_a_command_writes_from_the_background_is_raised(client):
    command = {"command": "sleep 0.1; make", "mode": "async"}
    client.before("Bash", command)
    client.after_command(command, "<command started in background with shellId: 2>")
    client.repo.run("sh", "-c", "sleep 0.1; echo 'print(1)' > a.py")
    assert "a.py:1:1" in client.send("Stop").reason


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (".github/copilot/settings.json", '{"disableAllHooks": true}'),
        (".github/copilot/settings.local.json", '{"disableAllHooks": true}'),
        (".vscode/settings.json", '{"chat.useHooks": false}'),
    ],
)
def test_switching_hooks_off_needs_the_user(client, file, text):
    client.repo.write({file: "{}"})
    assert client.before("Edit", {"path": file, "old_str": "{}", "new_str": text}).decision == "ask"


def test_removing_our_hooks_needs_the_user(client):
    client.repo.write({".github/hooks/tacitlint.json": '{"hooks": {"Stop": [{"bash": "tacitlint-hook"}]}}'})
    assert client.before("Bash", {"command": "rm .github/hooks/tacitlint.json"}).decision == "ask"


def test_other_settings_of_the_editor_may_change(client):
    client.repo.write({".vscode/settings.json": '{"editor.tabSize": 2}'})
    assert (
        client.before("Edit", {"path": ".vscode/settings.json", "old_str": "2", "new_str": "4"}).answer == {}
    )
