"""What `init` and `uninstall` do to Codex's files."""

import hashlib
import json
import tomllib

import pytest

from tacitlint.agents.codex.installer import CodexInstaller
from tacitlint.agents.codex.settings import HOOKS
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.install.plan import Plan

HOOKS_FILE, CONFIG_FILE = ".codex/hooks.json", ".codex/config.toml"
THEIR_GROUP = {"hooks": [{"type": "command", "command": "make lint"}]}


def run(step, repo):
    plan = Plan()
    step(CodexInstaller(), Project(str(repo.root)), plan)
    plan.apply()
    return plan


def install(repo):
    return run(CodexInstaller.install, repo)


def test_the_entries_never_change():
    """A change makes Codex skip the hook in silence for every user, until they trust it again."""
    digests = [
        (hook.event, hook.matcher, hashlib.sha256(json.dumps(hook.entry).encode()).hexdigest()[:12])
        for hook in HOOKS.hooks
    ]
    assert digests == [
        ("SessionStart", "", "b3ee29571f47"),
        ("UserPromptSubmit", "", "d6a27bddcdb1"),
        ("PreToolUse", "", "d6a27bddcdb1"),
        ("PostToolUse", "", "d6a27bddcdb1"),
        ("Stop", "", "6661ac2b31d2"),
        ("SessionEnd", "", "1ef1fffbcead"),
    ]


def test_init_says_how_to_trust_the_hooks_and_grants_no_trust(repo):
    assert "trust tacitlint's hooks in `/hooks`" in repo.cli("init", "--agent", "codex").output
    assert not (repo.home / ".codex").exists()


def test_no_hook_moves_when_init_runs_again(repo):
    repo.write({HOOKS_FILE: json.dumps({"hooks": {"Stop": [THEIR_GROUP]}})})
    install(repo)
    settings = json.loads(repo.read(HOOKS_FILE))
    settings["hooks"]["Stop"].append(THEIR_GROUP)
    repo.write({HOOKS_FILE: json.dumps(settings)})

    assert install(repo).steps == []
    ours = {"hooks": [hook.entry for hook in HOOKS.hooks if hook.event == "Stop"]}
    assert json.loads(repo.read(HOOKS_FILE))["hooks"]["Stop"] == [THEIR_GROUP, ours, THEIR_GROUP]


@pytest.mark.parametrize(
    "text",
    [
        pytest.param('# Ours\nmodel = "x"  # why\n', id="comments"),
        pytest.param('model = "x"  ', id="no final newline"),
        pytest.param('model = "x"\r\n# Why\n\n\n', id="mixed line ends and blank lines"),
        pytest.param("\ufeff[features]\r\napps = false\r\n", id="BOM and CRLF"),
        pytest.param('[mcp_servers.db]\ncommand = "db"\n\n# Why\n[features]\napps = false\n', id="a server"),
        pytest.param('[mcp_servers.a]\nurl = "a"\n[tui]\n[mcp_servers.b]\nurl = "b"\n', id="servers apart"),
        pytest.param('mcp_servers = {db = {command = "db"}}\n', id="inline table"),
        pytest.param('mcp_servers.db.command = "db"\nmodel = "x"\n', id="dotted keys"),
    ],
)
class TestOtherSettings:
    def test_stay_beside_our_server(self, repo, text):
        repo.write({CONFIG_FILE: text})
        install(repo)
        after = tomllib.loads(repo.read(CONFIG_FILE).removeprefix("\ufeff"))
        assert after["mcp_servers"].pop("tacitlint")["command"] == "git"
        assert after == {"mcp_servers": {}} | tomllib.loads(text.removeprefix("\ufeff"))

    def test_are_the_same_after_uninstall(self, repo, text):
        repo.write({CONFIG_FILE: text})
        install(repo)
        run(CodexInstaller.uninstall, repo)
        assert repo.read(CONFIG_FILE) == text


def test_uninstall_keeps_what_was_written_below_our_server(repo):
    install(repo)
    below = "\n# Why\n[features]\napps = false\n"
    repo.write({CONFIG_FILE: repo.read(CONFIG_FILE) + below + '[mcp_servers.tacitlint.env]\nA = "b"\n'})
    run(CodexInstaller.uninstall, repo)
    assert repo.read(CONFIG_FILE) == below


def test_a_server_that_the_user_wrote_stays(repo):
    text = '[mcp_servers.tacitlint]\ncommand = "uvx"\n'
    repo.write({CONFIG_FILE: text})
    install(repo)
    assert repo.read(CONFIG_FILE) == text


def test_uninstall_leaves_no_folder(repo):
    install(repo)
    run(CodexInstaller.uninstall, repo)
    assert not (repo.root / ".codex").exists()


@pytest.mark.parametrize(
    ("text", "error"), [("a = ", "not valid TOML"), ("mcp_servers = 1", "must be a table")]
)
def test_bad_settings_are_named(repo, text, error):
    repo.write({CONFIG_FILE: text})
    with pytest.raises(UserError, match=f"config.toml.*{error}"):
        install(repo)
