import json
import os
import sys
import time

from support import client
from support.repo import CHECKOUT
from tacitlint import __version__
from tacitlint.agents.claude.settings import HOOK_EVENTS

LAUNCHER = CHECKOUT / "hooks/launch.sh"


def plugin_group(event):
    """Return what hooks.json must hold for one of the hook's events."""
    arguments = ["${CLAUDE_PLUGIN_ROOT}/hooks/launch.sh", event.role]
    hook = {"type": "command", "command": "sh", "args": arguments, "timeout": 60}
    if event.role == "--observe":
        hook["async"] = True
    if event.tools:
        return {"matcher": "|".join(event.tools), "hooks": [hook]}
    return {"hooks": [hook]}


def test_the_plugin_has_a_hook_for_each_event_in_the_table():
    expected = {}
    for event in HOOK_EVENTS:
        expected.setdefault(event.name, []).append(plugin_group(event))
    assert json.loads((CHECKOUT / "hooks/hooks.json").read_text()) == {"hooks": expected}


def test_the_plugin_has_the_version_of_the_package():
    assert json.loads((CHECKOUT / ".claude-plugin/plugin.json").read_text())["version"] == __version__


def test_install_is_the_whole_set_up_and_with_init_nothing_is_said_twice(no_print, published, claude):
    offline = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1"}
    for manifest in ("plugin.json", "marketplace.json"):
        no_print.run(
            claude, "plugin", "validate", "--strict", published / ".claude-plugin" / manifest, **offline
        )
    no_print.run(claude, "plugin", "marketplace", "add", published, **offline)
    no_print.run(claude, "plugin", "install", "tacitlint@tacitlint", **offline)
    script = [client.write(no_print, "a.py", "print(1)\n")]
    assert client.session(claude, no_print, script).count("error[no-print]") == 1
    assert "plugin refused a probe" in no_print.cli("doctor", code=None).stdout
    no_print.cli("init")
    no_print.add_check(
        "soft", {"severity": "warning", "bad": ["XXX"], "good": ["x"], "grep": {"regex": "XXX"}}
    )
    assert (
        client.session(claude, no_print, [client.write(no_print, "a.txt", "XXX")]).count("warning[soft]") == 1
    )


def launch(repo, root, **env):
    call = {"file_path": str(repo.root / "a.py"), "content": "print(1)"}
    payload = json.dumps({"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": call})
    env = {
        "CLAUDE_PLUGIN_ROOT": str(root),
        "CLAUDE_PLUGIN_DATA": str(repo.home / "data"),
        "PATH": repo.system,
    } | env
    return json.loads(repo.run("sh", LAUNCHER, stdin=payload, **env).stdout)


def built(repo):
    while (repo.home / "data/building").exists():
        time.sleep(0.2)


def test_without_tacitlint_the_launcher_builds_its_own_and_says_so(no_print, published):
    (no_print.home / "bin").mkdir()
    (no_print.home / "bin/python3").symlink_to(os.path.realpath(sys.executable))
    env = {key: value for key, value in os.environ.items() if "CERT" in key or key.startswith("PIP_")}
    env["PATH"] = f"{no_print.home / 'bin'}:{no_print.system}"
    assert "checks are off until" in launch(no_print, published, **env)["systemMessage"]
    built(no_print)
    assert launch(no_print, published, **env)["hookSpecificOutput"]["permissionDecision"] == "deny"


def test_a_failed_build_and_a_broken_install_say_why(no_print):
    no_print.write({"../broken/hooks/build.sh": (CHECKOUT / "hooks/build.sh").read_text()})
    launch(no_print, no_print.root.parent / "broken")
    built(no_print)
    assert "the set-up failed" in launch(no_print, no_print.root.parent / "broken")["systemMessage"]
    no_print.write({"../home/.local/bin/tacitlint-hook": "#!/bin/sh\nexit 2\n"})
    os.chmod(no_print.home / ".local/bin/tacitlint-hook", 0o755)
    assert "does not start" in launch(no_print, CHECKOUT)["systemMessage"]
