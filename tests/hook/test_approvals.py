import pytest

ASK = {"severity": "ask", "bad": ["deploy"], "good": ["ls"], "command": {"match": "deploy"}}


@pytest.fixture
def refused(codex):
    codex.repo.add_check("deploys", ASK)
    return codex.command("deploy")


def test_an_agent_that_cannot_ask_is_refused_and_told_to_ask(refused):
    assert refused.decision == "deny"
    assert "ask[deploys]: Do not." in refused.reason
    assert 'start their reply with the word "approve"' in refused.reason


def test_trying_again_is_no_approval(codex, refused):
    assert codex.command("deploy").decision == "deny"


@pytest.mark.parametrize(
    ("reply", "decision"),
    [("approve", None), ('"Approved", go on', None), ("Do not approve.", "deny"), ("approve? Why?", "deny")],
)
def test_only_a_reply_that_starts_with_the_word_approves(codex, refused, reply, decision):
    codex.prompt(reply)
    assert codex.command("deploy").decision == decision


def test_an_approval_lasts_for_one_turn(codex, refused):
    codex.prompt("approve")
    codex.prompt("approve")
    assert codex.command("deploy").decision == "deny"


def test_an_approval_covers_only_what_was_asked(codex, refused):
    codex.prompt("approve")
    assert "checks/no-print.toml" in codex.patch("*** Delete File: checks/no-print.toml").reason
