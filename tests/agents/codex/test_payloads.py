"""Codex's recorded payloads as events, and answers in its shape."""

import pytest

from support.agents import RECORDED_ROOT, recorded_payload
from tacitlint.agents import events
from tacitlint.agents.answer import Answer
from tacitlint.agents.codex.agent import Codex
from tacitlint.learn.observing.tool_call import ToolCall

CODEX = Codex()


def payload(name):
    return recorded_payload("codex", name)


def event(name, **changes):
    return CODEX.read_event(payload(name) | changes)


@pytest.mark.parametrize(
    ("name", "paths"),
    [
        ("pre-patch-add", ["bad.py"]),
        ("pre-patch-update", ["app.py"]),
        ("pre-patch-code-mode", ["bad.py"]),
        ("pre-patch-add-move-delete", ["pkg/new.py", "old.py", "moved.py", "gone.py"]),
        ("pre-shell-patch-inner", ["sub/sh2.py"]),
    ],
)
def test_a_patch_names_its_files(name, paths):
    assert event(name).paths == [f"{RECORDED_ROOT}/{path}" for path in paths]


def test_a_command_comes_from_its_folder():
    assert CODEX.read_origin(payload("pre-shell-workdir")).cwd == f"{RECORDED_ROOT}/sub"


def test_a_subagent_is_part_of_its_parents_session():
    origin = CODEX.read_origin(payload("pre-patch-subagent"))
    started = payload("subagent-start")
    assert (origin.session_id, origin.subagent_id) == (started["session_id"], started["agent_id"])


def test_the_outcome_of_a_command_is_not_known():
    sent = payload("post-shell-exit-3")
    assert event("post-shell-exit-3").call == ToolCall(
        sent["tool_use_id"],
        sent["session_id"],
        "Bash",
        command=sent["tool_input"]["command"],
        is_outcome_known=False,
    )


@pytest.mark.parametrize(
    ("name", "make_event"),
    [
        ("session-start", lambda transcript: events.SessionStart(is_after_compaction=False)),
        ("session-start-compact", lambda transcript: events.SessionStart(is_after_compaction=True)),
        ("prompt", lambda transcript: events.UserPrompt("go", transcript)),
        ("stop", lambda transcript: events.TurnEnd(False, transcript)),
        ("stop-again", lambda transcript: events.TurnEnd(True, transcript)),
        ("session-end", events.SessionEnd),
    ],
)
def test_the_events_of_a_session(name, make_event):
    assert event(name) == make_event(payload(name)["transcript_path"])


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("permission-request", {}),
        ("pre-compact", {}),
        ("post-compact", {}),
        ("subagent-start", {}),
        ("subagent-stop", {}),
        pytest.param("prompt", {"agent_id": "a"}, id="a subagent's prompt"),
        pytest.param("pre-patch-add", {"tool_target_is_remote": True}, id="a remote patch"),
        pytest.param(
            "pre-shell", {"tool_name": "view_image", "tool_input": {"path": "a.png"}}, id="an image"
        ),
    ],
)
def test_other_payloads_are_ignored(name, changes):
    assert event(name, **changes) is None


@pytest.mark.parametrize(
    ("tool", "tool_input"),
    [
        ("mcp__fs__write_file", {"path": "a.py", "content": "x"}),
        ("apply_patch", {"command": "*** Begin Patch\n*** Copy File: a.py\n*** End Patch"}),
    ],
)
def test_an_edit_that_cannot_be_read_is_reported(tool, tool_input):
    assert event("pre-patch-add", tool_name=tool, tool_input=tool_input) == events.UnknownEdit(tool)


def test_any_mcp_tool_may_change_files():
    assert event("pre-shell", tool_name="mcp__db__migrate", tool_input={}) == events.UnknownEdit(
        "mcp__db__migrate", is_likely=False
    )


def event_output(event_name, **fields):
    return {"hookSpecificOutput": {"hookEventName": event_name, **fields, "additionalContext": "Know."}}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("pre-shell", event_output("PreToolUse", permissionDecision="deny", permissionDecisionReason="No.")),
        ("post-shell", event_output("PostToolUse")),
        ("prompt", event_output("UserPromptSubmit")),
        ("session-start", event_output("SessionStart")),
        ("stop", {"decision": "block", "reason": "No."}),
    ],
)
def test_a_reply_has_only_the_keys_of_its_event(name, expected):
    answer = Answer()
    answer.refusals, answer.context, answer.notices = ["No."], ["Know."], ["Note."]
    assert CODEX.format_reply(CODEX.read_origin(payload(name)), answer) == expected | {
        "systemMessage": "Note."
    }


@pytest.mark.parametrize(
    ("text", "disables"),
    [
        ("[features]\nhooks = false\n", True),
        ("[features]\r\ncodex_hooks=false\r\n", True),
        ('features = { "hooks" = false }', True),
        ("features.hooks = false", True),
        ("[features]\nhooks = true\n", False),
        ("[features]\n# hooks = false\n", False),
        ("[features]\nplugin_hooks = false\n", False),
    ],
)
def test_the_switch_for_all_hooks(text, disables):
    assert CODEX.disables_hooks(text) is disables
