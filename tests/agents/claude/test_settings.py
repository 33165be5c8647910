"""What `init` and `uninstall` do to Claude Code's settings files."""

import json
import shutil

import pytest

from support.repo import SCRIPTS

SHARED_FILE = ".claude/settings.json"
LOCAL_FILE = ".claude/settings.local.json"
THEIR_HOOK = {"type": "command", "command": "true"}
THEIR_GROUP = {"matcher": "Bash", "hooks": [THEIR_HOOK]}
THEIR_SETTINGS = {"model": "x", "hooks": {"PreToolUse": [THEIR_GROUP], "Notification": []}}


def read_settings(repo):
    return json.loads(repo.read(SHARED_FILE))


def test_init_keeps_other_settings_and_hooks(repo):
    repo.write({SHARED_FILE: json.dumps(THEIR_SETTINGS)})
    repo.cli("init")
    settings = read_settings(repo)
    assert settings["model"] == "x"
    assert THEIR_GROUP in settings["hooks"]["PreToolUse"]


def test_the_shared_file_holds_no_personal_path(repo):
    repo.cli("init")
    assert SCRIPTS not in repo.read(SHARED_FILE)
    assert str(repo.root) not in repo.read(SHARED_FILE)


def test_git_sees_the_shared_file_and_not_the_local_one(no_print):
    no_print.cli("init")
    assert no_print.read(LOCAL_FILE) == no_print.read(SHARED_FILE)
    assert no_print.git("status", "--porcelain", "-uall", ":!.claude/skills") == f"?? {SHARED_FILE}"


def test_init_replaces_an_outdated_hook_and_keeps_the_rest_of_its_group(repo):
    outdated_hook = {"type": "command", "command": "tacitlint-hook"}
    repo.write({SHARED_FILE: json.dumps({"hooks": {"Stop": [{"hooks": [outdated_hook, THEIR_HOOK]}]}})})
    repo.cli("init")
    [group] = read_settings(repo)["hooks"]["Stop"]
    our_hook, their_hook = group["hooks"]
    assert their_hook == THEIR_HOOK
    assert '"$t" --answer' in our_hook["command"]


@pytest.mark.parametrize(
    ("indent", "newline"),
    [pytest.param(2, "\n", id="two spaces"), pytest.param("\t", "\r\n", id="tabs and CRLF")],
)
def test_uninstall_restores_the_file_byte_for_byte(repo, indent, newline):
    text = (json.dumps(THEIR_SETTINGS, indent=indent) + "\n").replace("\n", newline)
    repo.write({SHARED_FILE: text})
    repo.cli("init")
    repo.cli("uninstall")
    assert repo.read(SHARED_FILE) == text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        pytest.param("{oops", f"{SHARED_FILE} is not valid JSON", id="not JSON"),
        pytest.param('{"hooks": []}', "must map each event to a list", id="hooks is a list"),
        pytest.param('{"hooks": {"Stop": [{"hooks": 1}]}}', "must map each event to a list", id="bad group"),
    ],
)
def test_with_broken_settings_init_writes_nothing(bare_repo, text, message):
    bare_repo.write({SHARED_FILE: text})
    assert message in bare_repo.cli("init", code=2).stderr
    assert bare_repo.git("status", "--porcelain", "-uall") == f"?? {SHARED_FILE}"


def test_a_teammate_without_tacitlint_sees_a_notice_at_a_write(repo):
    repo.cli("init")
    repo.commit()
    teammate = repo.beside("teammate")
    teammate.git("clone", "-q", repo.root, ".")
    command = read_settings(teammate)["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    reply = json.loads(teammate.run("sh", "-c", command, PATH=teammate.system).stdout)
    assert "not installed" in reply["systemMessage"]


def test_a_broken_installation_gives_a_notice_and_exit_code_0(repo):
    repo.cli("init")
    link = repo.root / ".git/tacitlint/tacitlint-hook"
    link.unlink()
    link.symlink_to(f"{repo.system}/false")
    command = read_settings(repo)["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    assert "does not start" in json.loads(repo.run("sh", "-c", command).stdout)["systemMessage"]


@pytest.mark.skipif(not shutil.which("pwsh"), reason="Needs pwsh")
@pytest.mark.parametrize("is_on_path", [True, False], ids=["installed", "missing"])
def test_in_powershell_the_hook_comes_from_path_and_never_fails(no_print, is_on_path):
    no_print.cli("init")
    command = read_settings(no_print)["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    write = {"file_path": str(no_print.root / "a.py"), "content": "print(1)\n"}
    payload = {"hook_event_name": "PreToolUse", "session_id": "a", "tool_name": "Write", "tool_input": write}
    path = no_print.env["PATH"] if is_on_path else no_print.system
    done = no_print.run(
        shutil.which("pwsh"), "-NoProfile", "-c", command, stdin=json.dumps(payload), PATH=path
    )
    assert ("error[no-print]" in done.stdout) == is_on_path
