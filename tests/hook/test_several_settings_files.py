"""An event that reaches the hook through several settings files is answered once."""

import json

import pytest

from support.clients import copilot
from support.repo import DATA


def edit_hook(settings_text):
    return json.loads(settings_text)["hooks"]["PreToolUse"][0]["hooks"][0]["command"]


def send_bad_write(repo, command, **env):
    payload = {
        "hook_event_name": "PreToolUse",
        "session_id": "one",
        "cwd": str(repo.root),
        "tool_name": "Write",
    }
    payload["tool_input"] = {"file_path": "a.py", "content": "print(1)\n"}
    env["CLAUDE_PROJECT_DIR"] = str(repo.root)
    return repo.run("sh", "-c", command, stdin=json.dumps(payload), **env).stdout


def test_the_released_command_in_a_local_file_does_not_double_todays(no_print):
    no_print.cli("init", "--no-git-hooks")
    released = (DATA / "installs/0.1.0/plain/dot-claude/settings.json").read_text()
    assert "deny" in send_bad_write(no_print, edit_hook(no_print.read(".claude/settings.json")))
    assert send_bad_write(no_print, edit_hook(released)) == ""


@pytest.mark.parametrize(
    ("agents", "env"),
    [
        pytest.param(["claude"], {}, id="Copilot has no hooks of ours"),
        pytest.param(["claude", "copilot"], {"CLAUDECODE": "1"}, id="Copilot has started Claude Code"),
    ],
)
def test_claudes_hook_answers_when_no_other_will(no_print, agents, env):
    no_print.cli("init", "--no-git-hooks", *(f"--agent={name}" for name in agents))
    command = edit_hook(no_print.read(".claude/settings.json"))
    assert "deny" in send_bad_write(no_print, command, COPILOT_PROJECT_DIR=str(no_print.root), **env)


def test_the_real_copilot_starts_tacitlint_only_through_its_hooks_file(no_print):
    no_print.cli("init", "--no-git-hooks", "--agent=claude", "--agent=copilot")
    link, runs = no_print.root / ".git/tacitlint/tacitlint-hook", no_print.home / "runs"
    link.unlink()
    link.write_text(f'#!/bin/sh\necho "$@" >>{runs}\ncat >/dev/null\n')
    link.chmod(0o755)
    copilot.session(no_print, [copilot.shell("true"), "Done."])
    assert set(runs.read_text().splitlines()) == {"--agent copilot --answer"}
