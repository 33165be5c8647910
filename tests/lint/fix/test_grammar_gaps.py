"""Code that a grammar accepts, and that its language rejects or reads in another way."""

import pytest


@pytest.mark.parametrize(
    ("path", "replacement", "before", "after"),
    [
        pytest.param(
            "a.c",
            "(char) $A",
            "int g(){return sizeof f(a);}",
            "int g(){return sizeof ((char) a);}",
            id="a cast in sizeof",
        ),
        pytest.param(
            "a.go",
            "-$A",
            "package a\nfunc g() { y = f(-a) }\n",
            "package a\nfunc g() { y = -(-a) }\n",
            id="two signs in Go",
        ),
        pytest.param("a.js", "$A ?? 0", "y = f(a || b)", "y = (a || b) ?? 0", id="?? beside ||"),
        pytest.param("a.js", "$A ** 2", "y = f(-a)", "y = (-a) ** 2", id="a sign before **"),
        pytest.param("a.js", "() => $A", "y = b || f(a)", "y = b || (() => a)", id="an arrow as an operand"),
        pytest.param("a.js", "{v: $A}", "f(a).b;", "({v: a}).b;", id="an object that starts a statement"),
        pytest.param("a.php", "$A ** 2", "<?php f(-$a);", "<?php (-$a) ** 2;", id="a sign before ** in PHP"),
        pytest.param("a.py", "$A ^ 1", "b & f(a)\n", "b & (a ^ 1)\n", id="^ beside & in Python"),
        pytest.param("a.py", "1 + $A", "f(not a)\n", "1 + (not a)\n", id="not as an operand"),
        pytest.param(
            "a.py",
            "$A",
            "y = f(a +\n      b)\n",
            "y = (a +\n      b)\n",
            id="a line break that leaves its brackets",
        ),
        pytest.param(
            "a.rb", "$A and b", "y = c ? f(a) : d", "y = c ? (a and b) : d", id="and in a conditional"
        ),
        pytest.param(
            "a.rs",
            "$A.abs()",
            "fn g(){ f(a as i64); }",
            "fn g(){ (a as i64).abs(); }",
            id="a cast before a method",
        ),
        pytest.param(
            "a.rs", "$A == b", "fn g(){ f(a == c); }", "fn g(){ (a == c) == b; }", id="chained comparisons"
        ),
        pytest.param(
            "a.scala", "$A.size", "val y = f(a + b)\n", "val y = (a + b).size\n", id="a member in Scala"
        ),
        pytest.param(
            "a.sol",
            "$A.b",
            "contract W{function w(){y = f(a + c);}}",
            "contract W{function w(){y = (a + c).b;}}",
            id="a member in Solidity",
        ),
        pytest.param(
            "a.swift", "$A == nil", "let y = f(a ?? b)\n", "let y = (a ?? b) == nil\n", id="?? in Swift"
        ),
        pytest.param(
            "a.swift", "$A.count", "let y = f(a + b)\n", "let y = (a + b).count\n", id="a member in Swift"
        ),
    ],
)
def test_brackets_are_added_where_the_grammar_sees_no_need(fix_call, path, replacement, before, after):
    assert fix_call(path, replacement, before) == after


@pytest.mark.parametrize(
    ("language", "path", "match", "replacement", "text"),
    [
        pytest.param(
            "swift", "a.swift", "$A.length", "size($A)", "let y = a + b.length\n", id="a misparsed receiver"
        ),
        pytest.param(
            "haskell", "a.hs", "$A * $B", "times $A $B", "y = a * b + c\n", id="a misparsed operand"
        ),
        pytest.param(
            "rust", "a.rs", "f($A)", "", "fn g(){ #[cfg(test)] f(1); h(); }", id="an attribute would move on"
        ),
        pytest.param("bash", "a.sh", "f $A", "", "if a; then\n  f 1\nfi\n", id="an empty body in Bash"),
    ],
)
def test_a_fix_that_the_grammar_cannot_vouch_for_is_left_out(fix, language, path, match, replacement, text):
    assert fix({"pattern": {"language": language, "match": match, "fix": replacement}}, path, text) == text


def test_an_operation_beside_an_operator_gets_brackets_in_haskell(fix):
    table = {"pattern": {"language": "haskell", "match": "succ $A", "fix": "$A + 1"}}
    assert fix(table, "a.hs", "y = 2 * succ a\nz = succ a\n") == "y = 2 * (a + 1)\nz = a + 1\n"
