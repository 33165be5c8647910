import pytest

USAGE = "print(usage)\n"


@pytest.fixture
def blocked(no_print):
    """A repository whose check has just refused correct code."""
    assert no_print.try_write("cli.py", f"x = 1\n{USAGE}").decision == "deny"
    return no_print


@pytest.fixture
def demoted(blocked):
    blocked.cli("demote", "no-print", "--reason", "Usage text")
    return blocked


def test_the_wrong_block_is_shown_as_the_example_to_pass(blocked):
    assert "`print(usage)`" in blocked.cli("demote", "no-print", "--reason", "Usage text").stdout


def test_a_demoted_check_only_warns(demoted):
    reply = demoted.try_write("cli.py", USAGE)
    assert reply.decision is None
    assert reply.notice == ""
    assert "warning" in reply.context


def test_a_demoted_check_passes_its_examples(demoted):
    demoted.cli("test", code=0)


def test_it_cannot_block_again_while_it_flags_that_example(demoted):
    demoted.write({"checks/no-print.toml": demoted.read("checks/no-print.toml").replace("warning", "error")})
    assert demoted.try_write("cli.py", USAGE).decision is None
    assert "print(usage)" in demoted.cli("test", code=1).stdout


def test_with_no_block_on_record_it_asks_for_the_example(no_print):
    assert "Run this again with --example" in no_print.cli("demote", "no-print").stdout
