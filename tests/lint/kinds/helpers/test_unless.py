import pytest

from support.checks import lines, places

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


def test_unless_above_does_not_reach_over_a_blank_line():
    text = "# allowed: the import\n\n# Greet.\nprint(1)\n"
    assert lines({"python": {"call": "print"} | EXCUSES}, "a.py", text) == [4]
