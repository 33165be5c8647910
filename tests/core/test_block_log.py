import pytest

from tacitlint.core import block_log
from tacitlint.core.project import Project


@pytest.fixture
def project(pushed, monkeypatch):
    """The project of `pushed`, with the same home in this process as in the commands."""
    monkeypatch.setenv("TACITLINT_HOME", str(pushed.home / ".local/share/tacitlint"))
    return Project(str(pushed.root))


def logged(project):
    return [(entry.gate, entry.check, entry.outcome) for entry in block_log.entries(project)]


@pytest.mark.parametrize("command", ["check --staged", "gate pre-commit a.py"])
def test_a_block_at_commit_is_logged(pushed, project, command):
    pushed.stage({"a.py": "print(1)\n"})
    pushed.cli(*command.split(), code=1)
    assert logged(project) == [("commit", "no-print", block_log.BLOCKED)]


def test_a_block_at_push_is_logged(pushed, project):
    pushed.commit({"a.py": "print(1)\n"})
    pushed.cli("gate", "pre-commit-push", code=1)
    assert logged(project) == [("push", "no-print", block_log.BLOCKED)]


def test_a_skipped_check_is_logged_as_waived(pushed, project):
    pushed.stage({"a.py": "print(1)\n"})
    pushed.cli("check", "--staged", TACITLINT_SKIP="no-print")
    assert logged(project) == [("commit", "no-print", block_log.WAIVED)]


@pytest.mark.parametrize("command", ["check", "gate pre-commit old.py"])
def test_a_run_over_whole_files_is_not_logged(pushed, project, command):
    pushed.cli(*command.split(), code=1)
    assert logged(project) == []


def test_one_finding_at_two_gates_is_one_case(pushed, project):
    pushed.try_write("a.py", "print(1)\n")
    pushed.stage({"a.py": "print(1)\n"})
    pushed.cli("check", "--staged", code=1)
    at_write, at_commit = block_log.entries(project)
    assert at_write.case == at_commit.case


def test_the_last_block_is_a_checks_first_finding_with_the_unsaved_text(pushed, project):
    text = "x = 1\nprint(1)\nprint(2)\n"
    pushed.try_write("a.py", text)
    assert block_log.last_block(project, "no-print") == block_log.LastBlock("a.py", 2, 2, text)


def test_a_check_that_never_blocked_has_no_last_block(project):
    assert block_log.last_block(project, "no-print") is None
