import pytest


@pytest.mark.parametrize(
    ("path", "replacement", "text"),
    [
        pytest.param("a.py", "$A", "x = f(val=a)\n", id="a keyword as a value"),
        pytest.param("a.py", "g(0, $A)", "f(*a)\n", id="a later position"),
        pytest.param("a.js", "g($A, true)", "f(...a)", id="no longer last"),
        pytest.param("a.js", "$A", "x = [f(...a)]", id="another kind of list"),
        pytest.param("a.cs", "$A", "x = f(ref a);", id="ref"),
        pytest.param("a.rb", "[$A]", "x = f(k: 1)\n", id="a Ruby keyword"),
    ],
)
def test_a_spread_or_named_argument_does_not_move(fix_call, path, replacement, text):
    assert fix_call(path, replacement, text) == text


@pytest.mark.parametrize(
    ("path", "replacement", "before", "after"),
    [
        pytest.param("a.py", "g($A)", "f(*a.b())\n", "g(*a.b())\n", id="spread"),
        pytest.param("a.py", "g($A)", "f(k=1)\n", "g(k=1)\n", id="keyword"),
    ],
)
def test_a_spread_or_named_argument_may_stay_in_its_position(fix_call, path, replacement, before, after):
    assert fix_call(path, replacement, before) == after


def test_a_list_may_move_with_its_spreads(fix):
    table = {"pattern": {"language": "javascript", "match": "f($$$A)", "fix": "[0, $$$A]"}}
    assert fix(table, "a.js", "y = f(a, ...b)") == "y = [0, a, ...b]"
