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
