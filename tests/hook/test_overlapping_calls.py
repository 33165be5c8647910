"""Some agents run the hook for a call before the earlier calls of the same message have finished."""

import time

from tacitlint.core import call_log
from tacitlint.core.session import Session
from tacitlint.gates.stop.session_log import SessionLog


def test_a_commit_that_skips_the_hooks_is_refused_while_another_call_may_stage_files(codex):
    codex.repo.write({"a.py": "print(1)\n"})
    codex.command("git add a.py")
    assert "with no other call beside it" in codex.command("git commit --no-verify -m Add").reason


def test_a_commit_is_not_refused_for_what_a_pending_edit_will_fix(codex):
    codex.repo.stage({"a.py": "print(1)\n"})
    codex.patch("*** Update File: a.py", "@@", "-print(1)", "+log(1)")
    assert codex.command("git commit -am Add").decision is None


def test_a_commit_is_judged_once_the_earlier_call_has_ended(codex):
    call = {"tool_name": "Bash", "tool_input": {"command": "git add a.py"}, "tool_use_id": "first"}
    codex.send("PreToolUse", **call)
    codex.repo.stage({"a.py": "print(1)\n"})
    codex.send("PostToolUse", **call)
    assert "a.py:1:1" in codex.command("git commit -m Add").reason


def test_code_that_a_pending_edit_removes_is_not_new_elsewhere(codex):
    codex.repo.commit({"a.py": "x = 1\nprint(1)\n"})
    codex.patch("*** Update File: a.py", "@@", "-print(1)")
    assert codex.patch("*** Add File: b.py", "+print(1)").decision is None
    assert codex.patch("*** Add File: c.py", "+print(2)").decision == "deny"


def test_an_edit_that_never_ends_does_not_take_the_blame_for_long(codex):
    codex.repo.commit({"a.py": "x = 1\n"})
    codex.prompt("Go.")
    codex.patch("*** Update File: a.py", "@@", "-no such line", "+y = 2")
    (call,) = SessionLog(Session("one").call_log_path).calls
    assert call.was_running_at(call.start + 10**9)
    assert not call.was_running_at(call.start + 30 * 10**9)


def test_a_refused_call_does_not_last_until_the_same_call_comes_again():
    session = Session("same call twice")
    session.log(call_log.SHELL, "the input", "/repo", seconds_ago=60)
    session.log(call_log.SHELL, "the input", "/repo")
    half_way = time.time_ns() - 30 * 10**9
    assert not any(call.was_running_at(half_way) for call in SessionLog(session.call_log_path).calls)
