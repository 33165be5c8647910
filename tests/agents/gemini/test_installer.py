"""Gemini CLI's files: what `init` and `uninstall` do to them, and the guard over them."""

import json

import pytest

from support.repo import Reply
from tacitlint.agents.all_agents import AGENTS
from tacitlint.core.project import Project

GEMINI = AGENTS["gemini"]
SETTINGS = ".gemini/settings.json"
THEIRS = """\
{
  // Ours, with a comment.
  "hooks": {
    "BeforeTool": [{"matcher": "glob", "hooks": [{"type": "command", "command": "./log.sh"}]}]
  }
}
"""


@pytest.fixture
def installed(repo):
    repo.cli("init", "--agent", "gemini", "--no-git-hooks")
    return repo


def run_hook(repo, event, **payload):
    """Run the installed command of an event as Gemini CLI does."""
    command = json.loads(repo.read(SETTINGS))["hooks"][event][0]["hooks"][0]["command"]
    stdin = json.dumps({"hook_event_name": event, "session_id": "one", "cwd": str(repo.root)} | payload)
    done = repo.run("bash", "-c", command, stdin=stdin, PATH=repo.system)
    assert done.stderr == ""  # Gemini CLI would show it
    return Reply(json.loads(done.stdout or "{}"))


def test_uninstall_leaves_other_hooks_and_comments_as_they_were(repo):
    repo.write({SETTINGS: THEIRS})
    repo.cli("init", "--no-git-hooks")  # the file is a sign of Gemini CLI
    assert "--agent gemini" in repo.read(SETTINGS)
    repo.cli("uninstall")
    assert repo.read(SETTINGS) == THEIRS


def test_the_files_of_the_reviewer_are_no_sign_of_the_cli(repo):
    repo.write({".gemini/styleguide.md": "Be kind.\n"})
    assert not GEMINI.installer().is_used(Project(str(repo.root)))


def test_without_tacitlint_a_tool_goes_ahead_and_the_user_is_told_at_the_start(installed):
    (installed.root / ".git/tacitlint/tacitlint-hook").unlink()
    assert run_hook(installed, "BeforeTool", tool_name="glob", tool_input={}).answer == {}
    assert "not installed" in run_hook(installed, "SessionStart").notice


def test_doctor_probes_the_hook(installed):
    assert "Gemini CLI's hook refused a probe." in installed.cli("doctor", code=None).output


def test_an_edit_that_switches_the_hooks_off_needs_approval(installed):
    edit = {"old_string": '"hooks": {', "new_string": '"hooksConfig": {"enabled": false}, "hooks": {'}
    reply = run_hook(installed, "BeforeTool", tool_name="replace", tool_input={"file_path": SETTINGS} | edit)
    assert "switches tacitlint's hooks off" in reply.reason


@pytest.mark.parametrize(
    ("text", "disables"),
    [
        pytest.param('{"hooksConfig": {"enabled": false}}', True, id="all"),
        pytest.param('{"hooksConfig": {"disabled": ["tacitlint"]}}', True, id="ours by name"),
        pytest.param('{/* "command": "tacitlint-hook" */}', True, id="commented out"),
        pytest.param("jq '.hooksConfig.enabled = false' old.json", True, id="a shell line"),
        pytest.param('{"hooksConfig": {"disabled": ["theirs"], "enabled": true}}', False, id="another hook"),
        pytest.param('{"hooksConfig": {"notifications": false}} // quiet', False, id="another setting"),
        pytest.param("", False, id="no file"),
    ],
)
def test_what_switches_the_hooks_off(text, disables):
    assert GEMINI.disables_hooks(text) == disables


def test_geminis_notes_are_recalled(repo):
    folder = repo.home / ".gemini/tmp/project"
    repo.write(
        {folder / ".project_root": str(repo.root), folder / "memory/deploys.md": "Deploy on Mondays.\n"}
    )
    assert "Deploy on Mondays." in repo.cli("recall", "deploy").stdout
