"""The corrected line that a finding shows."""

import pytest

from support.checks import judged

PATTERN = {"pattern": {"language": "javascript", "match": "isNil($A)", "fix": "$A == null"}}
GREP = {"grep": {"regex": r"isNil\((\w+)\)", "fix": r"\1 == null"}}


def test_the_hook_shows_the_brackets(repo):
    repo.add_check("nil", PATTERN | {"bad": ["isNil(a)"], "good": ["a == null"]})
    assert "= fix: y = !(a == null)" in repo.try_write("a.js", "y = !isNil(a)\n").reason


@pytest.mark.parametrize(
    ("table", "text", "expected"),
    [
        pytest.param(GREP, "y = !isNil(a)\n", ["y = !(a == null)"], id="a regex"),
        pytest.param(PATTERN, "a = b\nisNil(x) + 1\n", [""], id="none that would join statements"),
        pytest.param(
            PATTERN, "!isNil(-isNil(a))", ["!(-isNil(a) == null)", "!isNil(-(a == null))"], id="nested"
        ),
        pytest.param(PATTERN, "!isNil(a);\n" * 101, [""] * 101, id="none if there are too many"),
    ],
)
def test_a_finding_shows_only_a_line_that_is_safe(table, text, expected):
    assert [finding.corrected for finding in judged(table, {}, {"a.js": text}).findings] == expected


def test_old_findings_do_not_cost_a_new_one_its_line():
    before = "!isNil(a);\n" * 200
    [finding] = judged(PATTERN, {"a.js": before}, {"a.js": before + "!isNil(b);\n"}).findings
    assert finding.corrected == "!(b == null);"
