"""The gates under the real husky."""

import shutil

import pytest


@pytest.fixture
def activate(node_modules):
    """A function that does to a clone what `npm install` has husky do."""
    node = shutil.which("node")
    return lambda repo: repo.run(node, node_modules / "husky/bin.js")


@pytest.fixture
def project(pushed):
    pushed.commit(
        {"package.json": '{"devDependencies": {"husky": "9"}}', ".husky/pre-commit": "touch ../ran\n"}
    )
    return pushed


@pytest.fixture
def installed(project, activate):
    activate(project)
    project.cli("init")
    return project


def commit_bad_file(repo):
    repo.stage({"bad.py": "print(1)\n"})
    return repo.run("git", "commit", "-m", "Bad", code=1).output


def test_a_bad_commit_is_refused_after_husky_regenerates_its_hooks(installed, activate):
    activate(installed)
    assert "error[no-print]" in commit_bad_file(installed)


def test_a_bad_push_is_refused(installed):
    installed.commit({"bad.py": "print(1)\n"})
    assert "error[no-print]" in installed.run("git", "push", code=1).output


def test_the_teams_script_still_runs(installed):
    installed.git("commit", "--allow-empty", "-m", "Good")
    assert (installed.root / "../ran").exists()


def test_the_gates_survive_when_husky_is_activated_after_init(project, activate):
    project.cli("init")
    activate(project)
    assert "error[no-print]" in commit_bad_file(project)


def test_doctor_probes_both_gates(installed):
    assert installed.cli("doctor").stdout.count("gate refused a probe") == 2


def test_doctor_reports_a_worktree_in_which_husky_is_not_set_up(installed):
    installed.commit()
    installed.git("worktree", "add", "-q", "../other")
    assert "husky is not set up here" in installed.beside("other").cli("doctor", code=1).stdout


def test_our_block_follows_the_line_with_which_an_older_husky_starts_the_script_anew(no_print):
    preamble = '#!/usr/bin/env sh\n. "$(dirname -- "$0")/_/husky.sh"\n'
    no_print.write({".husky/pre-commit": f"{preamble}\nnpm test\n"})
    (no_print.root / ".husky/pre-commit").chmod(0o755)
    no_print.git("config", "core.hooksPath", ".husky")
    no_print.cli("init")
    assert no_print.read(".husky/pre-commit").startswith(f"{preamble}# >>> tacitlint\n")
