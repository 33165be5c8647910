"""The message gate, as `init` installs it with each hook manager."""

import shutil

import pytest

from support.repo import CONVENTIONAL

THEIR_HOOK = '#!/bin/sh\ncp "$1" ../seen\n'


@pytest.fixture
def project(repo):
    repo.add_check("form", CONVENTIONAL)
    repo.commit()
    return repo


def with_plain_hook(repo, node_modules):
    repo.write({".git/hooks/commit-msg": THEIR_HOOK})
    (repo.root / ".git/hooks/commit-msg").chmod(0o755)


def with_husky(repo, node_modules):
    repo.write({".husky/commit-msg": THEIR_HOOK})
    repo.run(shutil.which("node"), node_modules / "husky/bin.js")


def with_lefthook(repo, node_modules):
    repo.env["PATH"] += f":{min(node_modules.glob('lefthook-*/bin'))}"
    repo.write({"lefthook.yml": "commit-msg:\n  commands:\n    theirs: {run: 'cp {1} ../seen'}\n"})
    repo.run("lefthook", "install")


def with_pre_commit(repo, node_modules):
    hook = "{id: a, name: a, entry: sh -c 'cp $0 ../seen', language: system, stages: [commit-msg]}"
    repo.write({".pre-commit-config.yaml": f"repos:\n- repo: local\n  hooks: [{hook}]\n"})
    repo.run("pre-commit", "install", "-t", "commit-msg")


@pytest.mark.parametrize("set_up", [with_plain_hook, with_husky, with_lefthook, with_pre_commit])
def test_the_gate_runs_once_beside_the_teams_hook_until_it_is_uninstalled(project, node_modules, set_up):
    set_up(project, node_modules)
    project.cli("init")
    project.stage()
    assert project.run("git", "commit", "-m", "#1 Bad", code=1).output.count("error[form]") == 1
    project.git("commit", "-m", "fix: it")
    assert project.read("../seen") == "fix: it\n"
    assert "ok      The message gate" in project.cli("doctor").stdout
    project.cli("uninstall")
    project.stage()
    project.git("commit", "--allow-empty", "-m", "Bad")
    assert project.read("../seen") == "Bad\n"


def test_doctor_fails_if_a_check_on_messages_has_no_hook(project):
    project.cli("init")
    project.write({".git/hooks/commit-msg": None})
    assert "failed  The message gate is missing" in project.cli("doctor", code=1).stdout
