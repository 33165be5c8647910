import pytest

ASK = {"severity": "ask", "bad": ["deploy"], "good": ["ls"], "command": {"match": "deploy"}}


@pytest.fixture
def refused(codex):
    codex.repo.add_check("deploys", ASK)
    return codex.command("deploy")


def test_an_agent_that_cannot_ask_is_refused_and_told_to_ask(refused):
    assert refused.decision == "deny"
    assert "ask[deploys]: Do not." in refused.reason
    assert 'reply with the word "approve"' in refused.reason


def test_trying_again_is_no_approval(codex, refused):
    assert codex.command("deploy").decision == "deny"


@pytest.mark.parametrize(
    ("reply", "decision"),
    [
        ("approve", None),
        ('"Approved", go on', None),
        ("Do not approve.", "deny"),
        ("Approve what? Explain.", "deny"),
    ],
)
def test_only_a_reply_that_starts_with_the_word_approves(codex, refused, reply, decision):
    codex.prompt(reply)
    assert codex.command("deploy").decision == decision


def test_an_approval_lasts_for_one_turn(codex, refused):
    codex.prompt("approve")
    codex.prompt("approve")
    assert codex.command("deploy").decision == "deny"


def test_an_approval_covers_no_other_command(codex, refused):
    codex.prompt("approve")
    assert codex.command("deploy --production").decision == "deny"


def test_an_approval_covers_no_other_edit_of_the_same_file(codex):
    def add_line(line):
        return codex.patch("*** Update File: tacitlint.toml", "@@", f"+{line}").decision

    assert add_line("# A comment") == "deny"
    codex.prompt("approve")
    assert add_line('exclude = ["**"]') == "deny"
    assert add_line("# A comment") is None
