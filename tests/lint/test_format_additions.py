"""`ask`, `unless` on every kind about code, and checks in subfolders."""

import pytest

from support.checks import lines, places
from support.repo import NO_PRINT

CODE = "print(1)\nprint(2)  # noqa: T201\n# allowed: it is the usage\n# text\nprint(3)\n"
EXCUSES = {"unless": r"noqa: T201", "unless_above": "allowed:"}


@pytest.mark.parametrize(
    ("kind", "table"),
    [
        ("grep", {"regex": r"print\("}),
        ("pattern", {"language": "python", "match": "print($$$A)"}),
        ("query", {"language": "python", "match": "(call) @call"}),
        ("python", {"call": "print"}),
    ],
)
def test_unless_lets_a_match_pass(kind, table):
    assert lines({kind: table | EXCUSES}, "a.py", CODE) == [1]


def test_unless_sees_the_closing_line_of_a_wrapped_call():
    assert lines({"python": {"call": "print"} | EXCUSES}, "a.py", "print(\n  1,\n)  # noqa: T201\n") == []


@pytest.mark.parametrize(("text", "found"), [(CODE, [1]), (CODE.partition("\n")[2], [])])
def test_unless_applies_to_the_trigger_of_require(text, found):
    assert lines({"require": {"regex": "import sys", "when": r"print\("} | EXCUSES}, "a.py", text) == found


def test_unless_applies_to_leftovers():
    callers = {"b.py": "old_name()\nold_name()  # noqa: T201\n"}
    before, after = ({"a.py": f"def {name}(): pass\n"} | callers for name in ("old_name", "new_name"))
    assert places({"leftover": EXCUSES}, before, after) == ["b.py:1"]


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


def test_a_command_check_can_be_limited_to_a_folder(repo):
    table = {"match": "npm test", "within": "web/"}
    repo.add_check("web", {"bad": ["npm test"], "good": ["pnpm test"], "command": table})
    repo.write({"web/src/a": "", "website/a": ""})
    assert repo.try_bash("npm test").decision is None
    assert repo.try_bash("cd website && npm test").decision is None
    assert repo.try_bash("cd web/src && npm test").decision == "deny"
    assert repo.try_bash("npm test", cwd=str(repo.root / "web")).decision == "deny"


@pytest.fixture
def nested(repo):
    repo.add_check("python/style/no-print", NO_PRINT)
    repo.commit()
    return repo


def test_a_check_in_a_subfolder_blocks(nested):
    assert "error[no-print]" in nested.try_write("a.py", "print(1)\n").reason


def test_a_check_in_a_subfolder_is_known_by_its_id(nested):
    assert "checks/python/style/no-print.toml" in nested.cli("explain", "no-print").stdout


def test_a_check_in_a_subfolder_is_guarded(nested):
    assert nested.try_write("checks/python/style/no-print.toml", "").decision == "ask"
    assert nested.try_bash("rm -r checks/python").decision == "ask"


@pytest.mark.parametrize("command", ["check", "test"])
def test_two_checks_with_one_id_are_named(nested, command):
    nested.add_check("no-print", NO_PRINT)
    error = nested.cli(command, code=2).stderr
    assert "checks/python/style/no-print.toml does not run: checks/no-print.toml has the same id" in error
