import pytest

from support.checks import compiled
from tacitlint.lint import examples


def failures(table):
    return examples.failures(compiled(table))


@pytest.mark.parametrize(
    ("sides", "expected"),
    [
        pytest.param({"before": "a"}, [], id="deleted"),
        pytest.param({"before": "a", "after": "b"}, ["misses its bad example `db/1.sql`"], id="modified"),
        pytest.param({"after": "b"}, ["misses its bad example `db/1.sql`"], id="added"),
    ],
)
def test_an_example_may_give_a_file_before_and_after(sides, expected):
    table = {"paths": "db/**", "bad": [{"db/1.sql": sides}], "good": [{"a": ""}], "path": {"on": "delete"}}
    assert failures(table) == expected


def test_a_file_that_is_the_same_before_and_after_is_not_changed():
    good = [{"db/1.sql": {"before": "a", "after": "a"}}]
    assert failures({"paths": "db/**", "bad": [{"db/1.sql": "a"}], "good": good, "path": {}}) == []


@pytest.mark.parametrize(
    ("example", "quoted"),
    [
        pytest.param("if a:\n    b", "`if a: b`", id="several lines"),
        pytest.param("x" * 80, f"`{'x' * 80}`", id="as long as fits"),
        pytest.param("x" * 81, f"`{'x' * 77}...`", id="too long"),
        pytest.param({"a.py": "x", "b.py": "y"}, "`a.py, b.py`", id="several files"),
    ],
)
def test_an_example_is_quoted_as_one_short_line(example, quoted):
    assert examples.quote(example) == quoted


def test_a_good_example_that_cannot_be_checked_is_no_pass():
    too_deep = "( " * 200 + "pnpm i" + " )" * 200
    (failure,) = failures({"bad": ["npm i"], "good": [too_deep], "command": {"match": "npm i"}})
    assert failure.startswith("cannot run on its examples: ")


def test_a_fix_whose_new_name_is_taken_does_not_correct_the_example():
    bad = "from yaml import load\nsafe_load = yaml = 1\nload(f)"
    assert failures({"bad": [bad], "python": {"call": "yaml.load", "fix": "yaml.safe_load"}}) == [
        "has a `fix` that does not correct `from yaml import load safe_load = yaml = 1 load(f)`: "
        "there is no safe rewrite, as when the new name is taken"
    ]
