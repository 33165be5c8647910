"""The hook's answers to Codex."""

import uuid

import pytest

from support.agents import send

NO_TOUCH = {"bad": ["touch a"], "good": ["ls"], "command": {"match": "touch"}}
OUR_HOOK = '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "tacitlint-hook"}]}]}}\n'


@pytest.fixture
def before(no_print, monkeypatch):
    """Send the event before a tool, and return the reply."""
    monkeypatch.chdir(no_print.root)
    common = {"hook_event_name": "PreToolUse", "session_id": uuid.uuid4().hex, "cwd": str(no_print.root)}

    def before_tool(tool, command):
        payload = common | {"tool_name": tool, "tool_input": {"command": command}, "tool_use_id": "call"}
        return send(payload, "--agent", "codex", "--answer")

    return before_tool


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch"])


def test_one_bad_file_refuses_the_patch(before):
    reply = before("apply_patch", patch("*** Add File: a.py", "+x = 1", "*** Add File: b.py", "+print(1)"))
    assert "error[no-print]: Log, do not print.\n --> b.py:1:1" in reply.reason


@pytest.mark.parametrize(
    "lines",
    [
        pytest.param(["*** Update File: old.py", "*** Move to: new.py", "-x = 1", "+x = 2"], id="file"),
        pytest.param(
            ["*** Update File: old.py", "-print(0)", "*** Add File: new.py", "+print(0)"], id="line"
        ),
    ],
)
def test_an_old_finding_may_move(no_print, before, lines):
    no_print.commit({"old.py": "print(0)\nx = 1\n"})
    assert before("apply_patch", patch(*lines)).answer == {}


def test_a_patch_that_will_fail_is_left_to_codex(before):
    lines = ["*** Add File: a.py", "+print(1)", "*** Delete File: missing.py"]
    assert before("apply_patch", patch(*lines)).answer == {}


@pytest.mark.parametrize("start", ["apply_patch <<'EOF'", "cd . && apply_patch <<EOF"])
def test_a_patch_given_to_the_shell_is_not_read_as_commands(no_print, before, start):
    no_print.add_check("no-touch", NO_TOUCH)
    no_print.commit()
    lines = [" touch a", "+rm -rf checks", "+echo `touch b` $(touch c)", " git commit --no-verify -m x"]
    line = "\n".join([start, patch("*** Update File: build.sh", *lines), "EOF"])
    assert before("Bash", line).answer == {}


def test_a_command_after_a_patch_is_judged(no_print, before):
    no_print.add_check("no-touch", NO_TOUCH)
    line = "\n".join(["apply_patch <<EOF", patch("*** Add File: a.py"), "EOF", "touch b <<EOF", "EOF"])
    assert "error[no-touch]" in before("Bash", line).reason


@pytest.mark.parametrize(
    ("tool", "command"),
    [
        pytest.param("apply_patch", patch("*** Delete File: .codex/hooks.json"), id="hooks deleted"),
        pytest.param(
            "apply_patch",
            patch("*** Add File: .codex/config.toml", "+features.hooks = false"),
            id="feature off",
        ),
        pytest.param("Bash", "rm -r .codex", id="folder removed"),
        pytest.param(
            "Bash", "echo 'features.hooks = false' > .codex/config.toml", id="feature off by the shell"
        ),
    ],
)
def test_switching_the_hooks_off_needs_the_users_approval(no_print, before, tool, command):
    no_print.commit({".codex/hooks.json": OUR_HOOK})
    assert "needs the user's approval" in before(tool, command).reason


def test_other_settings_are_the_agents_to_change(before):
    assert before("apply_patch", patch("*** Add File: .codex/config.toml", '+model = "x"')).answer == {}
