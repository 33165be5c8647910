import pytest

from support.repo import NO_PRINT


@pytest.fixture
def unproven(repo):
    """A repository with one sound check, and one that flags its good example."""
    repo.add_check("wide", {"bad": ["IList"], "good": ["List"], "grep": {"regex": "List"}})
    repo.add_check("no-print", NO_PRINT)
    return repo


def test_the_example_that_fails_is_named(unproven):
    assert "FAIL wide\n     flags its good example `List`" in unproven.cli("test", code=1).stdout


def test_the_other_checks_still_pass(unproven):
    unproven.cli("test", "no-print", code=0)


def test_a_check_that_fails_its_examples_cannot_block(unproven):
    reply = unproven.try_write("a.cs", "List a;")
    assert reply.decision is None
    assert "cannot block" in reply.notice


def test_a_check_that_fails_its_examples_is_no_all_clear(unproven):
    unproven.cli("check", code=2)


def proves_a_check(repo):
    """True if `check` imports the module that runs a check's examples."""
    done = repo.cli("check", "--staged", PYTHONPROFILEIMPORTTIME="1", COVERAGE_PROCESS_CONFIG="")
    return "tacitlint.lint.examples" in done.stderr


def test_a_new_worktree_proves_no_check_again(no_print):
    assert proves_a_check(no_print)
    no_print.git("worktree", "add", "-q", "../worktree")
    assert not proves_a_check(no_print.beside("worktree"))


def test_the_same_bytes_under_another_name_are_another_check(no_print):
    no_print.write({"checks/copy.toml": no_print.read("checks/no-print.toml"), "a.py": "print(1)\n"})
    assert [finding["check"] for finding in no_print.json("check")["findings"]] == ["copy", "no-print"]
