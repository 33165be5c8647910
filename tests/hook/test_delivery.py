import json

import pytest

from support.repo import NO_PRINT, Reply

LONG_LINE = "def total(prices):\n    return sum(price * 2 for price in prices)\n"


@pytest.fixture
def gemini(no_print):
    """Sends the hook what Gemini CLI would: an agent that drops context before a tool, and gives no call ids."""

    def send(event, **fields):
        payload = {"hook_event_name": event, "session_id": "one", "cwd": str(no_print.root)} | fields
        done = no_print.run("tacitlint-hook", "--agent", "gemini", "--answer", stdin=json.dumps(payload))
        return Reply(json.loads(done.stdout or "{}"))

    return send


def write(name, content):
    return {"tool_name": "write_file", "tool_input": {"file_path": name, "content": content}}


def inexact_edit(name, old, new):
    call = {"file_path": name, "old_string": old, "new_string": new}
    return {"tool_name": "replace", "tool_input": call}


def test_context_that_would_be_dropped_before_a_tool_comes_once_after_it(no_print, gemini):
    no_print.add_check("no-print", NO_PRINT | {"severity": "warning"})
    call = write("a.py", "print(1)\n")
    assert gemini("BeforeTool", **call).answer == {}
    assert "warning[no-print]" in gemini("AfterTool", **call, tool_response={}).context
    assert gemini("AfterTool", **call, tool_response={}).answer == {}


def test_a_notice_that_the_user_may_not_see_goes_to_the_model_too(codex):
    codex.repo.write({"checks/broken.toml": "["})
    reply = codex.patch("*** Add File: a.py", "+x = 1")
    assert "checks/broken.toml" in reply.notice
    assert reply.context.startswith("Tell the user:\n- tacitlint: checks/broken.toml")


def test_an_inexact_edit_is_named_and_left_to_the_end_of_the_turn(no_print, gemini):
    no_print.commit({"a.py": LONG_LINE})
    call = inexact_edit("a.py", "    return sum(prise * 2 for price in prices)", "    print(1)")
    reply = gemini("BeforeTool", **call)
    assert reply.decision is None
    assert "a.py is not checked until the end of the turn" in reply.notice
    no_print.write({"a.py": "def total(prices):\n    print(1)\n"})
    gemini("AfterTool", **call, tool_response={})
    assert "a.py:2:5" in gemini("AfterAgent").reason


def test_an_inexact_edit_of_a_check_needs_approval(gemini):
    call = inexact_edit("checks/no-print.toml", 'message = "Log, do not prant."', 'severity = "warning"')
    assert "This inexact edit changes checks/no-print.toml" in gemini("BeforeTool", **call).reason


def test_the_stop_gates_reason_is_not_taken_for_the_users_prompt(no_print, gemini):
    call = {"tool_name": "run_shell_command", "tool_input": {"command": "make"}}
    gemini("BeforeTool", **call)
    no_print.write({"a.py": "print(1)\n"})
    gemini("AfterTool", **call, tool_response={})
    reason = gemini("AfterAgent").reason
    assert gemini("BeforeAgent", prompt=reason).answer == {}
    assert "still open" in gemini("AfterAgent", stop_hook_active=True).notice
    assert "capture" in gemini("BeforeAgent", prompt="Go on.").context  # as at the first prompt
