"""What `doctor` says about Claude Code's hooks."""

import json

import pytest

from support.repo import CHECKOUT

SHARED_FILE = ".claude/settings.json"
LOCAL_FILE = ".claude/settings.local.json"


@pytest.fixture
def installed(repo):
    repo.cli("init")
    return repo


def test_a_missing_local_file_is_a_warning(installed):
    installed.write({LOCAL_FILE: None})
    assert f"warning A launch from a subfolder skips {SHARED_FILE}" in installed.cli("doctor").stdout


def test_missing_hooks_fail(installed):
    installed.write({SHARED_FILE: None, LOCAL_FILE: None})
    assert f"hooks in {SHARED_FILE} are missing or out of date" in installed.cli("doctor", code=1).stdout


def test_hooks_that_the_users_settings_switch_off_fail(installed):
    installed.write({"../home/.claude/settings.json": json.dumps({"disableAllHooks": True})})
    assert "~/.claude/settings.json switches every hook off" in installed.cli("doctor", code=1).stdout


def test_a_hook_that_answers_nothing_fails(installed):
    link = installed.root / ".git/tacitlint/tacitlint-hook"
    link.unlink()
    link.symlink_to(f"{installed.system}/true")
    assert "Claude Code's hook let a probe through" in installed.cli("doctor", code=1).stdout


def test_a_command_from_the_repository_is_never_run(installed):
    for file in (SHARED_FILE, LOCAL_FILE):
        installed.write({file: installed.read(file).replace('"echo ', f'"touch {installed.root}/ran; echo ')})
    installed.cli("doctor", code=1)
    assert not (installed.root / "ran").exists()


def enable_plugin(repo, *installations):
    registry = {"plugins": {"tacitlint@market": installations}}
    repo.write(
        {
            "../home/.claude/settings.json": json.dumps({"enabledPlugins": {"tacitlint@market": True}}),
            "../home/.claude/plugins/installed_plugins.json": json.dumps(registry),
        }
    )


OF_ANOTHER_PROJECT = {"scope": "project", "projectPath": "/elsewhere", "installPath": "/elsewhere/plugin"}


@pytest.mark.parametrize("scope", ["project", "user"])
def test_the_plugin_that_serves_this_project_is_probed(installed, scope):
    installation = {"scope": scope, "installPath": str(CHECKOUT)}
    if scope == "project":
        installation["projectPath"] = str(installed.root)
    enable_plugin(installed, OF_ANOTHER_PROJECT, installation)
    assert "Claude Code's plugin refused a probe" in installed.cli("doctor").stdout


def test_the_plugin_of_another_project_does_not_count(installed):
    enable_plugin(installed, OF_ANOTHER_PROJECT)
    assert "plugin" not in installed.cli("doctor").stdout
