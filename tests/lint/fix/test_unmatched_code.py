import pytest


@pytest.mark.parametrize(
    ("language", "path", "match", "replacement", "text"),
    [
        pytest.param("ruby", "a.rb", "f($A)", "g($A)", "f(a) { b }\n", id="a block"),
        pytest.param("kotlin", "a.kt", "f($A)", "g($A)", "val y = f(a) { b }\n", id="a trailing lambda"),
        pytest.param(
            "javascript", "a.js", "if (!$A) $B", "if ($A == null) $B", "if (!a) b(); else c();", id="an else"
        ),
        pytest.param(
            "python",
            "a.py",
            "with old() as $A: $B",
            "with new() as $A: $B",
            "async def f():\n    async with old() as a: b\n",
            id="async",
        ),
    ],
)
def test_a_match_with_more_code_than_its_pattern_is_not_fixed(fix, language, path, match, replacement, text):
    assert fix({"pattern": {"language": language, "match": match, "fix": replacement}}, path, text) == text


@pytest.mark.parametrize(
    ("pattern", "before", "after"),
    [
        pytest.param({"match": "f($A)"}, "f( a, )\n", "g(a)\n", id="another layout"),
        pytest.param({"match": ["f($A)", "h($A, 0)"]}, "h(a, 0)\n", "g(a)\n", id="a second alternative"),
        pytest.param(
            {"match": "f($A, $_)"}, "f(a, b + c)\n", "g(a)\n", id="a metavariable that captures nothing"
        ),
        pytest.param(
            {"rule": {"kind": "await", "has": {"pattern": "f($A)"}}},
            "await f(a)\n",
            "g(a)\n",
            id="a rule with no pattern for the whole",
        ),
    ],
)
def test_code_that_the_pattern_accounts_for_is_fixed(fix, pattern, before, after):
    assert fix({"pattern": {"language": "python", "fix": "g($A)"} | pattern}, "a.py", before) == after
