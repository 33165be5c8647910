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
        pytest.param("~$A", "-$A - 1", "~a * b\n", "(-a - 1) * b\n", id="unary operation in a product"),
        pytest.param("~$A", "-$A - 1", "d[~a]\n", "d[-a - 1]\n", id="none for an index"),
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


@pytest.mark.parametrize(
    ("language", "path", "before", "after"),
    [
        pytest.param("javascript", "a.js", "ok && x == 0;", "ok && (f(x) || g(x));", id="under &&"),
        pytest.param("javascript", "a.js", "ok || x == 0;", "ok || f(x) || g(x);", id="none under ||"),
        pytest.param("python", "a.py", "ok and x == 0\n", "ok and (f(x) or g(x))\n", id="under and"),
        pytest.param("python", "a.py", "not x == 0\n", "not (f(x) or g(x))\n", id="under not"),
        pytest.param("python", "a.py", "y = x == 0\n", "y = f(x) or g(x)\n", id="none in an assignment"),
    ],
)
def test_a_comparison_that_becomes_a_choice_gets_brackets(fix, language, path, before, after):
    replacement = "f($A) or g($A)" if language == "python" else "f($A) || g($A)"
    assert (
        fix({"pattern": {"language": language, "match": "$A == 0", "fix": replacement}}, path, before)
        == after
    )
