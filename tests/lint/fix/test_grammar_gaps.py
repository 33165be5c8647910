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


@pytest.mark.parametrize(
    ("path", "replacement", "before", "after"),
    [
        pytest.param("a.ts", "$A!", "f(a ?? b).c", "(a ?? b)!.c", id="non-null"),
        pytest.param("a.ts", "$A as T", "y = f(a || b)", "y = (a || b) as T", id="as"),
        pytest.param("a.ts", "$A as T", "y = f(a + b)", "y = a + b as T", id="none before as for a sum"),
        pytest.param("a.ts", "$A.d", "y = f(a && b!.c)", "y = (a && b!.c).d", id="a misread part"),
        pytest.param(
            "a.ts", "g(0, $A)", "f(a && b!.c)", "g(0, a && b!.c)", id="none for a misread part of an argument"
        ),
        pytest.param(
            "a.c",
            "$A * $A",
            "void g(){\ny = f((a) - b);\n}\n",
            "void g(){\ny = ((a) - b) * ((a) - b);\n}\n",
            id="a subtraction like a cast",
        ),
        pytest.param("a.cs", "-$A", "y = (T)f(a);", "y = (T)(-a);", id="a sign after a cast"),
        pytest.param(
            "a.cs", "-$A", "y = (int)f(a);", "y = (int)-a;", id="none after a cast to a built-in type"
        ),
        pytest.param("a.rb", "{k: $A}", "g f(a)\n", "g ({k: a})\n", id="a hash as the only argument"),
        pytest.param("a.rb", "{k: $A}", "g f(a), b\n", "g ({k: a}), b\n", id="a hash as the first argument"),
        pytest.param("a.rb", "$A", "g f(a.map do 1 end)\n", "g (a.map do 1 end)\n", id="a do block"),
        pytest.param("a.py", 'f"{$A}"', "f(x := 10)\n", 'f"{(x := 10)}"\n', id="a walrus in an f-string"),
        pytest.param(
            "a.cs",
            "$A",
            'y = $"{f(a ? b : c)}";',
            'y = $"{(a ? b : c)}";',
            id="a conditional in an interpolation",
        ),
        pytest.param(
            "a.cpp",
            "1/$A",
            "void g(){\ny = f(*p);\n}\n",
            "void g(){\ny = 1/(*p);\n}\n",
            id="a comment would open",
        ),
        pytest.param(
            "a.go",
            "$A",
            "package a\nfunc g() { y = a<f(-b) }\n",
            "package a\nfunc g() { y = a<(-b) }\n",
            id="an arrow would form",
        ),
        pytest.param("a.js", "$A()", "f(async () => {})", "(async () => {})()", id="a called arrow function"),
        pytest.param(
            "a.js", "$A", "class A extends f(b || c) {}", "class A extends (b || c) {}", id="a base class"
        ),
        pytest.param("a.rs", "$A", "fn g(){ f(a.b)(); }", "fn g(){ (a.b)(); }", id="a called field"),
        pytest.param(
            "a.rs", "$A()", "fn g(){ f(a.b); }", "fn g(){ (a.b)(); }", id="a field that the fix calls"
        ),
        pytest.param(
            "a.cpp", "delete $A", "void g(){\nf(a + 1);\n}\n", "void g(){\ndelete (a + 1);\n}\n", id="delete"
        ),
    ],
)
def test_brackets_keep_the_language_from_reading_it_in_another_way(
    fix_call, path, replacement, before, after
):
    assert fix_call(path, replacement, before) == after


@pytest.mark.parametrize(
    ("language", "path", "match", "replacement", "text"),
    [
        pytest.param(
            "typescript", "a.ts", "$A.has($B)", "has($A, $B)", "ok && xs!.has(b)", id="a receiver before !"
        ),
        pytest.param(
            "typescript", "a.ts", "$A.has($B)", "has($A, $B)", "!xs!.a.b.has(b)", id="a longer receiver"
        ),
        pytest.param(
            "typescript",
            "a.ts",
            "$A == $B",
            "eq($A, $B)",
            "ok && a == b!.c",
            id="an operation that ends before !",
        ),
        pytest.param(
            "python", "a.py", "$A.keys()", "list($A)", "[*d.keys()]\n", id="a receiver after a star"
        ),
        pytest.param(
            "javascript",
            "a.js",
            "var $A = $B",
            "const $A = $B",
            "if (c) var b = 1;",
            id="a declaration as a body",
        ),
        pytest.param(
            "go",
            "a.go",
            "f($$$A)",
            "g($$$A, z)",
            "package a\nfunc g() { y = f(b, a...) }\n",
            id="an argument after Go's spread",
        ),
    ],
)
def test_misread_or_rejected_code_is_left_as_it_is(fix, language, path, match, replacement, text):
    assert fix({"pattern": {"language": language, "match": match, "fix": replacement}}, path, text) == text


def test_concatenation_gets_brackets_in_sql(fix):
    table = {"grep": {"regex": r"CONCAT\((.*?), (.*?)\)", "fix": r"\1 || \2"}}
    assert fix(table, "a.sql", "SELECT CONCAT(a + 1, b)::int;") == "SELECT ((a + 1) || b)::int;"
