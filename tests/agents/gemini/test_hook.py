"""The hook's answers to Gemini CLI."""

import uuid

import pytest

from support.agents import (
    recorded_payload,
    send,
)


@pytest.fixture
def reply_to(repo, monkeypatch):
    """Return a function that sends a recorded payload, with some fields or some of the tool's input replaced."""
    monkeypatch.chdir(repo.root)
    session = {"session_id": uuid.uuid4().hex}

    def send_recorded(name, fields=None, **tool_input):
        payload = recorded_payload("gemini", name, repo.root) | session | (fields or {})
        payload.get("tool_input", {}).update(tool_input)
        return send(payload, "--agent", "gemini", "--answer")

    return send_recorded


@pytest.mark.usefixtures("no_print")
def test_a_bad_write_is_denied_in_geminis_shape(reply_to):
    reply = reply_to("pre-write", content="print(1)\n")
    assert reply.answer == {"decision": "deny", "reason": reply.reason}
    assert "bad.py:1" in reply.reason


@pytest.mark.usefixtures("no_print")
def test_a_good_write_gets_no_reply(reply_to):
    assert reply_to("pre-write", content="x = 1\n").answer == {}


def test_a_bad_edit_of_a_file_that_is_named_by_its_suffix_is_denied(no_print, reply_to):
    no_print.commit({"src/app.py": "def f():\n    return 1\n"})
    reply_to("session-start")  # so that the fast path has its manifest
    assert "src/app.py:2" in reply_to("pre-replace", new_string="print(1)").reason


def test_a_question_becomes_a_refusal(repo, reply_to):
    repo.add_check(
        "no-echo", {"severity": "ask", "bad": ["echo hi"], "good": ["ls"], "command": {"match": "echo"}}
    )
    reply = reply_to("pre-shell")
    assert reply.decision == "deny"
    assert "ask the user" in reply.reason


def test_a_reminder_comes_after_the_tool(repo, reply_to):
    reminder = {"severity": "reminder", "bad": ["echo hi"], "good": ["ls"], "command": {"match": "echo"}}
    repo.add_check("on-echo", reminder)
    assert reply_to("pre-shell").answer == {}
    assert "reminder[on-echo]" in reply_to("post-shell").context


def test_a_file_that_a_command_wrote_is_raised_at_the_end_of_the_turn(no_print, reply_to):
    reply_to("session-start")
    reply_to("pre-shell")
    no_print.write({"made.py": "print(1)\n"})
    reply_to("post-shell")
    reply = reply_to("stop")
    assert reply.decision == "deny"
    assert "made.py:1" in reply.reason


def test_a_file_that_a_command_in_the_background_writes_later_is_raised(no_print, reply_to):
    reply_to("session-start")
    reply_to("pre-shell")
    response = {"llmContent": "Command is running in background. PID: 7."}
    reply_to("post-shell", {"tool_response": response})
    no_print.write({"late.py": "print(1)\n"})
    assert "late.py:1" in reply_to("stop").reason
