"""What `init` and `uninstall` do to `.pre-commit-config.yaml`."""

import pytest
import yaml

from support.repo import SCRIPTS
from tacitlint.core.project import Project
from tacitlint.install import pre_commit_config

CONFIG_FILE = ".pre-commit-config.yaml"
COMMENTED_CONFIG = """\
# ours
repos:
-   repo: meta  # keep
    hooks:
    -   id: check-useless-excludes

ci: {}
"""
RESTORABLE_CONFIGS = [
    pytest.param(COMMENTED_CONFIG, id="comments"),
    pytest.param(COMMENTED_CONFIG.replace("\n", "\r\n"), id="CRLF"),
    pytest.param("repos: []\n", id="empty list"),
]
OTHER_CONFIGS = [
    pytest.param("repos:\n  - {repo: meta, hooks: []}", id="no final newline"),
    pytest.param("repos: null\n", id="null"),
    pytest.param("fail_fast: true\n", id="no repos"),
]


@pytest.mark.parametrize("config", RESTORABLE_CONFIGS + OTHER_CONFIGS)
def test_the_entry_refuses_a_bad_commit_with_no_url_and_no_personal_path(no_print, config):
    no_print.write({CONFIG_FILE: config})
    no_print.cli("init")
    assert yaml.safe_load(no_print.read(CONFIG_FILE))["repos"][-1]["repo"] == "local"
    assert SCRIPTS not in no_print.read(CONFIG_FILE)
    no_print.stage({"bad.py": "print(1)\n"})
    commit = no_print.run("git", "commit", "-m", "Bad", code=1, PATH=no_print.system)
    assert "error[no-print]" in commit.output


@pytest.mark.parametrize("config", RESTORABLE_CONFIGS)
def test_uninstall_restores_the_file_byte_for_byte(repo, config):
    repo.write({CONFIG_FILE: config})
    assert f"Added the hook to {CONFIG_FILE}." in repo.cli("init").stdout
    repo.cli("uninstall")
    assert repo.read(CONFIG_FILE) == config


@pytest.mark.parametrize(
    ("config", "message"),
    [
        pytest.param("repos: [", "is not valid YAML", id="not YAML"),
        pytest.param("repos:\n  - text\n", "is not a valid configuration", id="not a configuration"),
    ],
)
def test_with_a_broken_file_init_writes_nothing(bare_repo, config, message):
    bare_repo.write({CONFIG_FILE: config})
    assert message in bare_repo.cli("init", code=2).stderr
    assert bare_repo.git("status", "--porcelain", "-uall") == f"?? {CONFIG_FILE}"


def test_a_list_in_brackets_is_left_for_the_user_to_edit(repo):
    config = "repos: [{repo: meta, hooks: []}]\n"
    repo.write({CONFIG_FILE: config})
    assert "cannot be edited safely. Add this under `repos`" in repo.cli("init", code=2).stderr
    assert repo.read(CONFIG_FILE) == config


@pytest.fixture
def teammate(repo):
    """A clone of a project that has our entry, on a machine without tacitlint."""
    repo.write({CONFIG_FILE: "repos: []\n"})
    repo.cli("init")
    repo.commit()
    clone = repo.beside("teammate")
    clone.git("clone", "-q", repo.root, ".")
    clone.env["PATH"] = clone.system
    return clone


def test_a_teammate_without_tacitlint_sees_a_notice(teammate):
    assert "not installed" in teammate.run(f"{SCRIPTS}/pre-commit", "run").stdout


def test_ci_without_tacitlint_fails(teammate):
    assert "not installed" in teammate.run(f"{SCRIPTS}/pre-commit", "run", CI="true", code=1).stdout


@pytest.mark.parametrize(
    ("default_stages", "stages"),
    [
        pytest.param("", None, id="none, which every version accepts"),
        pytest.param("default_stages: [push]\n", ["commit", "merge-commit", "manual"], id="old names"),
        pytest.param(
            "default_stages: [pre-push]\n", ["pre-commit", "pre-merge-commit", "manual"], id="new names"
        ),
    ],
)
def test_the_entry_names_its_stages_as_the_file_does(repo, default_stages, stages):
    repo.write({CONFIG_FILE: f"{default_stages}repos: []\n"})
    repo.cli("init")
    (hook,) = yaml.safe_load(repo.read(CONFIG_FILE))["repos"][0]["hooks"]
    assert hook.get("stages") == stages


def test_an_entry_for_another_stage_does_not_stand_in_for_the_commit_gate(repo):
    hook = "{id: tacitlint, name: a, entry: tacitlint gate pre-commit, language: system, stages: [manual]}"
    repo.write({CONFIG_FILE: f"repos:\n- repo: local\n  hooks: [{hook}]\n"})
    assert "Installed the git hook .git/hooks/pre-commit." in repo.cli("init").stdout


@pytest.mark.parametrize(
    "hook",
    [{"id": "a", "entry": "tacitlint gate pre-commit-push"}, {"id": "tacitlint-push"}],
    ids=["local", "published"],
)
def test_the_push_gate_does_not_count_as_the_commit_gate(no_print, hook):
    hook = hook | {"stages": ["pre-commit", "pre-push"]}
    no_print.write({CONFIG_FILE: yaml.safe_dump({"repos": [{"repo": "local", "hooks": [hook]}]})})
    project = Project.find(str(no_print.root))
    assert pre_commit_config.runs_gate(project, "pre-push")
    assert not pre_commit_config.runs_gate(project, "pre-commit")
