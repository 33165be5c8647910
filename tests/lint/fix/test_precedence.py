import pytest


@pytest.mark.parametrize(
    ("match", "replacement", "before", "after"),
    [
        pytest.param(
            "$D.has($K)", "$K in $D", "d.has(a or b)\n", "(a or b) in d\n", id="operand of an operator"
        ),
        pytest.param(
            "$D.has($K)", "$K in $D", "d.has(a) + 1\n", "(a in d) + 1\n", id="replacement in an operation"
        ),
        pytest.param("$D.has($K)", "$K in $D", "f(d.has(a))\n", "f(a in d)\n", id="none for an argument"),
        pytest.param(
            "text($A)", "$A", "text(a or b).strip()\n", "(a or b).strip()\n", id="replacement before a member"
        ),
        pytest.param("text($A)", "$A", "text(a).b\n", "a.b\n", id="none for a name"),
        pytest.param("$A * 2", "$A + $A", "c - a * 2\n", "c - (a + a)\n", id="weaker operation"),
        pytest.param(
            "size($A)",
            "$A.count($A)",
            "size(a + b).real\n",
            "(a + b).count(a + b).real\n",
            id="receiver but not argument",
        ),
    ],
)
def test_brackets_keep_the_meaning(fix, match, replacement, before, after):
    assert (
        fix({"pattern": {"language": "python", "match": match, "fix": replacement}}, "a.py", before) == after
    )


def test_an_object_after_an_arrow_gets_brackets(fix):
    table = {"pattern": {"language": "javascript", "match": "copy($A)", "fix": "{...$A}"}}
    assert fix(table, "a.js", "f = a => copy(a); b = copy(c);") == "f = a => ({...a}); b = {...c};"


def test_a_comparison_in_a_logical_operation_needs_no_brackets(fix):
    table = {"pattern": {"language": "javascript", "match": "$A == $B", "fix": "$A === $B"}}
    assert fix(table, "a.js", "x = a == b && c;") == "x = a === b && c;"
