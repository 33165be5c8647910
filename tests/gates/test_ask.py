import pytest

from support.repo import NO_PRINT


@pytest.fixture
def asking(repo):
    repo.add_check("no-print", NO_PRINT | {"severity": "ask"})
    release = {
        "severity": "ask",
        "bad": ["cargo b -r"],
        "good": ["cargo b"],
        "command": {"match": "cargo build -r"},
    }
    repo.add_check("release", release)
    repo.commit()
    return repo


def test_ask_puts_an_edit_to_the_user(asking):
    reply = asking.try_write("a.py", "print(1)\n")
    assert (reply.decision, reply.reason) == (
        "ask",
        "tacitlint: ask[no-print]: Log, do not print. (a.py:1:1)",
    )


def test_ask_puts_a_command_to_the_user(asking):
    assert asking.try_bash("cargo build -r").decision == "ask"


def test_ask_is_a_warning_in_git(asking):
    asking.stage({"a.py": "print(1)\n"})
    (finding,) = asking.json("check", "--staged", code=0)["findings"]
    assert finding["severity"] == "warning"
