"""The gates under the real lefthook."""

import pytest

CONFIG = """\
# Our hooks.
pre-commit:
  commands:
    theirs: {run: touch ../ran}
pre-push:
  commands:
    theirs: {run: "true"}
"""
HAND_WRITTEN_CONFIG = """\
pre-commit:
  jobs:
    - run: tacitlint check --staged
pre-push:
  commands:
    tacitlint: {run: tacitlint gate pre-push, use_stdin: true}
"""


@pytest.fixture
def project(pushed, node_modules):
    program = min(node_modules.glob("lefthook-*/bin/lefthook"))
    pushed.env["PATH"] += f":{program.parent}"
    pushed.commit({"lefthook.yml": CONFIG})
    return pushed


@pytest.fixture
def installed(project):
    project.run("lefthook", "install")
    project.cli("init")
    project.commit()
    return project


def commit_bad_file(repo):
    repo.stage({"bad.py": "print(1)\n"})
    return repo.run("git", "commit", "-m", "Bad", code=1).output


def test_a_bad_commit_is_refused_once_before_and_after_lefthook_installs_its_hooks(project):
    project.cli("init")
    assert commit_bad_file(project).count("error[no-print]") == 1
    project.run("lefthook", "install")
    assert commit_bad_file(project).count("error[no-print]") == 1


def test_the_teams_job_still_runs(installed):
    installed.stage({"a.py": ""})
    installed.git("commit", "-m", "Good")
    assert (installed.root / "../ran").exists()


def test_a_bad_push_of_another_branch_is_refused(installed):
    installed.git("push")
    installed.git("checkout", "-qb", "topic")
    installed.commit({"bad.py": "print(1)\n"})
    installed.git("checkout", "-q", "main")
    assert "error[no-print]" in installed.run("git", "push", "origin", "topic", code=1).output


def test_a_second_init_changes_nothing(installed):
    assert installed.cli("init").output == "Everything was already installed.\n"


def test_doctor_probes_both_gates(installed):
    assert installed.cli("doctor").stdout.count("(through lefthook) refused a probe") == 2


def test_doctor_reports_a_script_that_the_users_file_skips(installed):
    installed.write({"lefthook-local.yml": "pre-push: {scripts: {tacitlint.sh: {skip: true}}}\n"})
    assert "failed  The push gate is missing" in installed.cli("doctor", code=1).stdout


def test_uninstall_restores_the_project(installed):
    installed.cli("uninstall")
    assert installed.git("diff", "--name-only", "HEAD~") == ""


def test_a_hook_that_lefthook_does_not_manage_is_not_handed_to_it(project):
    project.write({"lefthook.yml": "pre-commit: {commands: {theirs: {run: 'true'}}}\n"})
    project.cli("init")
    project.run("lefthook", "install")
    assert "ok      The push gate refused a probe." in project.cli("doctor").stdout


def test_doctor_accepts_a_command_at_commit_and_warns_of_one_at_push(project):
    project.write({"lefthook.yml": HAND_WRITTEN_CONFIG})
    project.run("lefthook", "install")
    project.cli("init", "--no-git-hooks")
    shown = project.cli("doctor").stdout
    assert "ok      The commit gate (through lefthook) refused a probe." in shown
    assert "warning The push gate (through lefthook) is a command, which lefthook skips" in shown


def test_init_does_not_double_a_command_at_commit(project):
    project.write({"lefthook.yml": HAND_WRITTEN_CONFIG})
    project.run("lefthook", "install")
    assert "Remove the command `tacitlint gate pre-push`" in project.cli("init").stderr
    assert commit_bad_file(project).count("error[no-print]") == 1


@pytest.mark.parametrize(
    ("file", "text"),
    [
        pytest.param("lefthook.toml", '[pre-commit.commands.theirs]\nrun = "true"\n', id="TOML"),
        pytest.param("lefthook.yml", f"extends: [other.yml]\n{CONFIG}", id="a list in brackets"),
    ],
)
def test_a_file_that_cannot_be_edited_is_left_to_the_user(project, file, text):
    project.write({"lefthook.yml": None} | {file: text})
    assert f"to the list `extends` in {file}" in project.cli("init").stderr
    assert project.read(file) == text
