import json
import sys
from pathlib import Path

import pytest

from support.repo import Reply
from tacitlint.agents import events
from tacitlint.agents.all_agents import AGENTS
from tacitlint.agents.edits import predict

GEMINI = AGENTS["gemini"]
PAYLOADS = Path(__file__).parent / "data/payloads"


def recorded(name, root="/home/dev/project", **tool_input):
    """Return a payload of the real client, moved to `root`, with some of the tool's input replaced."""
    payload = json.loads((PAYLOADS / f"{name}.json").read_text().replace("/home/dev/project", str(root)))
    payload.get("tool_input", {}).update(tool_input)
    return payload


def send(repo, name, **tool_input):
    return reply_to(repo, recorded(name, repo.root, **tool_input))


def reply_to(repo, payload):
    done = repo.run("tacitlint-hook", "--agent", "gemini", "--answer", stdin=json.dumps(payload))
    return Reply(json.loads(done.stdout or "{}"))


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


def test_a_bad_write_is_denied_in_geminis_shape(no_print):
    reply = send(no_print, "pre-write", content="print(1)\n")
    assert reply.answer == {"decision": "deny", "reason": reply.reason}
    assert "bad.py:1" in reply.reason


def test_a_good_write_gets_no_reply(no_print):
    assert send(no_print, "pre-write", content="x = 1\n").answer == {}


def test_a_bad_edit_of_a_file_that_is_named_by_its_suffix_is_denied(no_print):
    no_print.commit({"src/app.py": "def f():\n    return 1\n"})
    send(no_print, "session-start")  # so that the fast path has its manifest
    assert "src/app.py:2" in send(no_print, "pre-replace", new_string="print(1)").reason


def test_a_question_becomes_a_refusal(repo):
    repo.add_check(
        "no-echo", {"severity": "ask", "bad": ["echo hi"], "good": ["ls"], "command": {"match": "echo"}}
    )
    reply = send(repo, "pre-shell")
    assert reply.decision == "deny"
    assert "ask the user" in reply.reason


def test_a_reminder_comes_after_the_tool(repo):
    reminder = {"severity": "reminder", "bad": ["echo hi"], "good": ["ls"], "command": {"match": "echo"}}
    repo.add_check("on-echo", reminder)
    assert send(repo, "pre-shell").answer == {}
    assert "reminder[on-echo]" in send(repo, "post-shell").context


def test_a_file_that_a_command_wrote_is_raised_at_the_end_of_the_turn(no_print):
    send(no_print, "session-start")
    send(no_print, "pre-shell")
    no_print.write({"made.py": "print(1)\n"})
    send(no_print, "post-shell")
    reply = send(no_print, "stop")
    assert reply.decision == "deny"
    assert "made.py:1" in reply.reason


def test_a_file_that_a_command_in_the_background_writes_later_is_raised(no_print):
    send(no_print, "session-start")
    send(no_print, "pre-shell")
    response = {"llmContent": "Command is running in background. PID: 7."}
    reply_to(no_print, recorded("post-shell", no_print.root) | {"tool_response": response})
    no_print.write({"late.py": "print(1)\n"})
    assert "late.py:1" in send(no_print, "stop").reason
