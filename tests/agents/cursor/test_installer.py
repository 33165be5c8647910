"""What `init`, `uninstall` and `doctor` do for Cursor, and the hooks as they are installed."""

import json

import pytest

THEIR_HOOKS = """\
{
  // Formats each file.
  "version": 1,
  "hooks": {
    "afterFileEdit": [{"command": "./format.sh"}]
  }
}
"""


@pytest.mark.parametrize("agents", [["cursor"], ["claude"], ["cursor", "claude"]], ids="+".join)
def test_whichever_settings_run_the_hook_a_bad_write_is_refused_once(install_cursor, agents):
    assert "error[no-print]" in install_cursor(*agents).write("a.py", "print(1)\n")["user_message"]


@pytest.mark.parametrize("agent", ["cursor", "claude"])
def test_a_file_from_the_shell_is_raised_at_the_end_of_the_turn(install_cursor, agent):
    cursor = install_cursor(agent)
    cursor.runs("echo 'print(1)' > a.py")
    assert "error[no-print]" in cursor.send("stop", status="completed", loop_count=0)["followup_message"]


def test_with_claudes_settings_alone_a_deleted_check_is_raised_at_the_end_of_the_turn(install_cursor):
    cursor = install_cursor("claude")
    cursor.send("sessionStart")
    cursor.repo.write({"checks/no-print.toml": None})
    cursor.delete("checks/no-print.toml", event="postToolUse", duration=5)
    assert "was weakened or removed" in cursor.send("stop", status="completed")["followup_message"]


@pytest.mark.parametrize("tool", ["Write", "Shell"])
def test_removing_our_hooks_needs_approval(install_cursor, tool):
    cursor = install_cursor("cursor")
    reply = cursor.write(".cursor/hooks.json", "{}") if tool == "Write" else cursor.shell("rm -r .cursor")
    assert "needs the user's approval" in reply["user_message"]


def test_without_tacitlint_the_model_is_told_at_the_start_and_no_tool_is_blocked(install_cursor):
    cursor = install_cursor("cursor")
    cursor.repo.run("rm", "-r", ".git/tacitlint")
    cursor.repo.env["PATH"] = cursor.repo.system
    assert "tacitlint is not installed here" in cursor.send("sessionStart")["additional_context"]
    assert cursor.write("a.py", "print(1)\n") == {}


def test_init_finds_cursor_by_its_folder_and_uninstall_leaves_their_file_as_it_was(repo):
    repo.write({".cursor/hooks.json": THEIR_HOOKS})
    assert "Cursor's hooks" in repo.cli("init", "--no-git-hooks").stdout
    repo.cli("uninstall")
    assert repo.read(".cursor/hooks.json") == THEIR_HOOKS
    assert not (repo.root / ".cursor/mcp.json").exists()


def test_the_mcp_server_starts_from_any_folder(install_cursor):
    repo = install_cursor("cursor").repo
    (repo.root / ".git/tacitlint/tacitlint").unlink()
    repo.write({".git/tacitlint/tacitlint": '#!/bin/sh\necho "$1 in $PWD"\n'})
    (repo.root / ".git/tacitlint/tacitlint").chmod(0o755)
    server = json.loads(repo.read(".cursor/mcp.json"))["mcpServers"]["tacitlint"]
    arguments = [word.replace("${workspaceFolder}", str(repo.root)) for word in server["args"]]
    assert repo.run(server["command"], *arguments, cwd="..").stdout == f"mcp in {repo.root}\n"


def test_doctor_sends_a_probe_through_the_hook(install_cursor):
    output = install_cursor("cursor").repo.cli("doctor", code=None).stdout
    assert "Cursor's hook, which runs only in a workspace that you trust, refused a probe." in output


def test_doctor_fails_a_file_without_a_version(install_cursor):
    repo = install_cursor("cursor").repo
    repo.write(
        {".cursor/hooks.json": json.dumps({"hooks": json.loads(repo.read(".cursor/hooks.json"))["hooks"]})}
    )
    assert "Cursor's hooks in .cursor/hooks.json are missing" in repo.cli("doctor", code=1).stdout
