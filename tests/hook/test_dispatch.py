import json

import pytest


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        pytest.param(["--what"], "{}", "does not take --what", id="unknown flag"),
        pytest.param(["--agent"], "{}", "does not take --agent", id="no name for the agent"),
        pytest.param(["--agent", "clod"], "{}", "knows no agent `clod`, only claude", id="unknown agent"),
        pytest.param([], "", "expects a Claude Code hook payload", id="no payload"),
        pytest.param([], "{", "expects a Claude Code hook payload", id="broken JSON"),
        pytest.param([], "[]", "expects a Claude Code hook payload", id="no object"),
    ],
)
def test_a_hook_that_cannot_run_says_why_and_denies_nothing(repo, arguments, stdin, cause):
    reply = json.loads(repo.run("tacitlint-hook", *arguments, stdin=stdin).stdout)
    assert list(reply) == ["systemMessage"]
    assert cause in reply["systemMessage"]


def test_an_event_that_reaches_both_the_plugin_and_the_settings_is_answered_once(no_print):
    tool_input = {"file_path": "a.py", "content": "print(1)"}
    payload = json.dumps({"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": tool_input})
    assert "deny" in no_print.run("tacitlint-hook", "--plugin", "--answer", stdin=payload).stdout
    assert no_print.run("tacitlint-hook", "--answer", stdin=payload).stdout == ""


def test_an_error_in_one_step_does_not_cost_the_next(repo):
    repo.write({"papercuts/a.md": "- Keep functions short.\n", "a.ipynb": "not JSON"})
    reply = repo.tool("NotebookEdit", {"notebook_path": str(repo.root / "a.ipynb"), "new_source": "x"})
    assert "not a valid notebook" in reply.notice
    assert "Keep functions short." in reply.context
