import json
import os
import re

import pytest
import yaml

from support.repo import SCRIPTS

THEIRS = {
    "model": "x",
    "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "true"}]}]},
}
CONFIG = "# ours\nrepos:\n-   repo: meta  # keep\n    hooks:\n    -   id: check-useless-excludes\n\nci: {}\n"


def refused_commit(repo):
    repo.stage({"bad.py": "print(1)\n"})
    return "error[no-print]" in repo.run("git", "commit", "-m", "Bad", code=1, PATH=repo.system).output


def test_init_twice_keeps_other_hooks_and_shares_no_personal_path(no_print):
    no_print.write(
        {
            ".claude/settings.json": json.dumps(THEIRS),
            ".git/hooks/pre-commit": "#!/bin/sh\ntouch ran\nexit 0\n",
        }
    )
    os.chmod(no_print.root / ".git/hooks/pre-commit", 0o755)
    assert "git add .claude/settings.json" in no_print.cli("init").stdout
    first = no_print.read(".claude/settings.json")
    assert no_print.cli("init").stdout == "Everything was already installed.\n"
    assert no_print.read(".claude/settings.json") == first
    assert THEIRS["hooks"]["PreToolUse"][0] in json.loads(first)["hooks"]["PreToolUse"]
    assert SCRIPTS not in first and str(no_print.root) not in first
    assert no_print.git("status", "--porcelain", "-uall", ":!.claude/skills") == "?? .claude/settings.json"
    assert "name: tacitlint-capture" in no_print.read(".claude/skills/tacitlint-capture/SKILL.md")
    no_print.git("commit", "--allow-empty", "-m", "Good")
    assert (no_print.root / "ran").exists() and refused_commit(no_print)


def test_a_linked_hook_keeps_its_name_and_comes_back(no_print):
    no_print.write({".git/hooks/common.sh": ""})
    no_print.commit(
        {"hooks.sh": '#!/bin/sh\n. "${0%/*}/common.sh"\ntouch "$(dirname "$0")/../../ran-$(basename "$0")"\n'}
    )
    os.chmod(no_print.root / "hooks.sh", 0o755)
    (hook := no_print.root / ".git/hooks/pre-commit").symlink_to("../../hooks.sh")
    no_print.cli("init")
    no_print.git("commit", "--allow-empty", "-m", "Good")
    assert (no_print.root / "ran-pre-commit").exists() and refused_commit(no_print)
    no_print.cli("uninstall")
    assert os.readlink(hook) == "../../hooks.sh" and not list(no_print.root.rglob("*before-tacitlint"))


def test_a_tracked_hook_that_is_set_aside_is_to_be_staged_too(no_print):
    no_print.write({".githooks/pre-commit": f"#!{SCRIPTS}/python\nopen('../ran', 'w')\n"})
    os.chmod(no_print.root / ".githooks/pre-commit", 0o755)
    no_print.commit()
    no_print.git("config", "core.hooksPath", ".githooks")
    no_print.run("sh", "-c", re.search("git add .*", no_print.cli("init").stdout)[0])
    no_print.git("commit", "-m", "Wire")
    assert no_print.git("status", "--porcelain") == "" and (no_print.root / "../ran").exists()


def test_uninstall_finds_our_hook_where_pre_commit_put_it(no_print):
    no_print.cli("init")
    no_print.write({".pre-commit-config.yaml": "repos: []\n"})
    no_print.run("pre-commit", "install", "-t", "pre-commit", "-t", "pre-push")
    no_print.cli("uninstall")
    assert not [
        own
        for own in (no_print.root / ".git/hooks").iterdir()
        if "tacitlint" in own.read_text().replace(SCRIPTS, "")
    ]


def test_a_hook_in_another_language_is_chained(no_print):
    no_print.write({".git/hooks/pre-commit": f"#!{SCRIPTS}/python\nopen('ran', 'w')\n"})
    os.chmod(no_print.root / ".git/hooks/pre-commit", 0o755)
    no_print.cli("init")
    no_print.git("commit", "--allow-empty", "-m", "Good")
    assert (no_print.root / "ran").exists() and refused_commit(no_print)


@pytest.mark.parametrize(
    "config", [CONFIG, CONFIG.replace("\n", "\r\n"), "repos: []\n", "repos:\n  - {repo: meta, hooks: []}"]
)
def test_a_pre_commit_config_gets_an_entry_that_needs_no_url(no_print, config):
    no_print.write({".pre-commit-config.yaml": config})
    no_print.cli("init")
    written = no_print.read(".pre-commit-config.yaml")
    assert yaml.safe_load(written)["repos"][-1]["repo"] == "local" and SCRIPTS not in written
    assert ("# keep" in written) == ("# keep" in config)
    assert refused_commit(no_print)


def test_hooks_path_and_husky_are_honoured(no_print):
    no_print.write(
        {".husky/_/pre-commit": "#!/bin/sh\nsh -e .husky/pre-commit\n", ".husky/pre-commit": "true\n"}
    )
    os.chmod(no_print.root / ".husky/_/pre-commit", 0o755)
    no_print.git("config", "core.hooksPath", ".husky/_")
    assert ".husky/pre-commit" in no_print.cli("init").stdout
    assert no_print.read(".husky/pre-commit").endswith("true\n") and refused_commit(no_print)


def test_a_global_hooks_folder_is_never_written(no_print, tmp_path):
    no_print.git("config", "--global", "core.hooksPath", tmp_path / "hooks")
    assert "NOT installed" in no_print.cli("init").stderr
    assert not (tmp_path / "hooks").exists()


def test_a_teammate_without_tacitlint_sees_a_notice(no_print):
    no_print.write({".pre-commit-config.yaml": "repos: []\n"})
    no_print.cli("init")
    no_print.commit()
    mate = no_print.beside("mate")
    mate.git("clone", "-q", no_print.root, ".")
    mate.env["PATH"] = mate.system
    command = json.loads(mate.read(".claude/settings.json"))["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    assert "not installed" in json.loads(mate.run("sh", "-c", command).stdout)["systemMessage"]
    assert "not installed" in mate.run(f"{SCRIPTS}/pre-commit", "run").stdout
    mate.run(f"{SCRIPTS}/pre-commit", "run", CI="true", code=1)


def test_broken_claude_settings_are_left_as_they_are(bare_repo):
    bare_repo.write({".claude/settings.json": "{oops"})
    assert ".claude/settings.json is not valid JSON" in bare_repo.cli("init", code=2).stderr
    assert bare_repo.git("status", "--porcelain", "-uall") == "?? .claude/settings.json"
