"""`doctor` names each thing that makes Codex skip our hooks. The real client's test holds the hash."""

import json

import pytest
import tomlkit

from support.clients.common import write_file
from tacitlint.agents.codex import doctor, trust
from tacitlint.agents.codex.settings import HOOKS
from tacitlint.core.project import Project
from tacitlint.install.plan import Plan

EVENT_KEYS = ("session_start", "user_prompt_submit", "pre_tool_use", "post_tool_use", "stop", "session_end")
TRUSTED = {"trust_level": "trusted"}


@pytest.fixture
def config(repo, monkeypatch):
    """The user's settings once they have trusted the project and our hooks in it."""
    monkeypatch.setenv("CODEX_HOME", str(repo.home / "codex"))
    plan = Plan()
    HOOKS.install(Project(str(repo.root)), plan)
    plan.apply()
    state = {
        state_key(repo, key): {"trusted_hash": trust.entry_hash(hook)}
        for key, hook in zip(EVENT_KEYS, HOOKS.hooks, strict=True)
    }
    return {"projects": {str(repo.root): TRUSTED}, "hooks": {"state": state}}


def state_key(repo, event_key):
    return f"{repo.root / HOOKS.file}:{event_key}:0:0"


def problems(repo, config):
    write_file(repo.home / "codex/config.toml", tomlkit.dumps(config))
    return [problem.text for problem in doctor.reasons_to_skip(Project(str(repo.root)))]


def linked_worktree(repo):
    repo.commit()
    repo.git("worktree", "add", "-q", "../linked")
    return repo.beside("linked")


def test_trusted_hooks_have_no_problem(repo, config):
    assert problems(repo, config) == []


def test_trust_in_a_folder_above_does_not_count(repo, config):
    config["projects"] = {str(repo.root.parent): TRUSTED}
    assert problems(repo, config) == ["Codex does not trust this project, so it skips our hooks in silence."]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"trusted_hash": "sha256:0"}, "changed or moved since they were trusted"),
        ({"enabled": False}, "switched off"),
    ],
)
def test_a_hook_that_is_no_longer_trusted(repo, config, change, reason):
    config["hooks"]["state"][state_key(repo, "stop")] |= change
    assert problems(repo, config) == [f"Codex skips our hooks for Stop in silence, since they are {reason}."]


def test_a_hook_that_another_has_pushed_down(repo, config):
    settings = json.loads(repo.read(HOOKS.file))
    settings["hooks"]["Stop"].insert(0, {"hooks": [{"type": "command", "command": "make"}]})
    repo.write({HOOKS.file: json.dumps(settings)})
    assert problems(repo, config) == [
        "Codex skips our hooks for Stop in silence, since they are not trusted."
    ]


@pytest.mark.parametrize(("has_run", "status"), [(False, "warning"), (True, "failed")])
@pytest.mark.usefixtures("config")
def test_missing_trust_fails_only_where_codex_has_run(repo, has_run, status):
    if has_run:
        write_file(repo.home / "codex/config.toml", "")
    assert [problem.status for problem in doctor.reasons_to_skip(Project(str(repo.root)))] == [status]


def test_a_project_cannot_trust_itself(repo, config):
    repo.write({".codex/config.toml": tomlkit.dumps(config)})
    assert problems(repo, {}) == ["Codex does not trust this project, so it skips our hooks in silence."]


@pytest.mark.parametrize("key", ["hooks", "codex_hooks"])
def test_the_feature_is_off(repo, config, key):
    config["features"] = {key: False}
    assert problems(repo, config) == [f"{repo.home}/codex/config.toml switches every hook of Codex off."]


def test_the_project_may_switch_the_feature_on_again(repo, config):
    config["features"] = {"hooks": False}
    repo.write({".codex/config.toml": "features.hooks = true"})
    assert problems(repo, config) == []


@pytest.mark.parametrize(
    ("start", "reason"),
    [("\ufeff{", "it starts with a byte order mark"), ('{"version": 1,', "it has the unknown key 'version'")],
)
def test_a_file_that_codex_cannot_read(repo, config, start, reason):
    repo.write({HOOKS.file: repo.read(HOOKS.file).replace("{", start, 1)})
    assert problems(repo, config) == [f"Codex ignores .codex/hooks.json, since {reason}."]


def test_a_linked_worktree_has_the_trust_of_the_main_checkout(repo, config):
    assert problems(linked_worktree(repo), config) == []


def test_a_linked_worktree_needs_the_folder(repo, config):
    repo.write({".gitignore": ".codex\n"})
    expected = "Codex runs no hooks in a linked worktree that has no folder .codex."
    assert expected in linked_worktree(repo).cli("doctor", code=1).stdout


def test_hooks_only_in_a_linked_worktree_do_not_run(repo):
    linked = linked_worktree(repo)
    assert (
        f"run `tacitlint init --agent codex` in {repo.root}" in linked.cli("init", "--agent", "codex").output
    )
    assert "Codex runs the main checkout's .codex/hooks.json" in linked.cli("doctor", code=1).stdout
