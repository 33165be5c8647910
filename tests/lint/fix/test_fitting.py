from unittest.mock import Mock

import pytest

from support.checks import compiled
from tacitlint.lint.fix import rewrite
from tacitlint.lint.syntax import trees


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


@pytest.mark.parametrize(
    ("path", "replacement", "before", "after"),
    [
        pytest.param(
            "a.c", "$A * $A", "int g(){return sizeof f(a);}", "int g(){return sizeof (a * a);}", id="C"
        ),
        pytest.param(
            "a.cpp", "$A * $A", "int g(){return f(a + 1);}", "int g(){return (a + 1) * (a + 1);}", id="C++"
        ),
        pytest.param("a.cs", "$A + 1", "y = -f(a);", "y = -(a + 1);", id="C#"),
        pytest.param("a.dart", "$A + 1", "var y = 2 - f(a);", "var y = 2 - (a + 1);", id="Dart"),
        pytest.param("a.ex", "$A + 1", "y = f(a) * 2", "y = (a + 1) * 2", id="Elixir"),
        pytest.param(
            "a.go",
            "$A + 1",
            "package a\nfunc g() { y = f(a) * 2 }\n",
            "package a\nfunc g() { y = (a + 1) * 2 }\n",
            id="Go",
        ),
        pytest.param(
            "a.java", "$A.size()", "class A{int y = f((B) a);}", "class A{int y = ((B) a).size();}", id="Java"
        ),
        pytest.param(
            "a.kt", "$A.isEmpty()", "val y = f(a + b)\n", "val y = (a + b).isEmpty()\n", id="Kotlin"
        ),
        pytest.param("a.lua", "#$A", "y = f(a .. b)", "y = #(a .. b)", id="Lua"),
        pytest.param(
            "a.php", "$A === null", "<?php if (!f($a)) {}", "<?php if (!($a === null)) {}", id="PHP"
        ),
        pytest.param("a.rb", "$A == nil", "y = !f(a)", "y = !(a == nil)", id="Ruby"),
        pytest.param("a.rs", "$A.len()", "fn g(){ f(0..n); }", "fn g(){ (0..n).len(); }", id="Rust"),
        pytest.param("a.zig", "$A + 1", "const y = f(a) * 2;", "const y = (a + 1) * 2;", id="Zig"),
        pytest.param("a.js", "$A + 1", 'y = f("(") * 2', 'y = ("(" + 1) * 2', id="a bracket in a string"),
        pytest.param("a.py", "$A, 1", "g(f(a))\n", "g((a, 1))\n", id="a tuple as an argument"),
        pytest.param("a.js", "$A.toFixed()", "y = f(1)", "y = (1).toFixed()", id="a number before a member"),
        pytest.param("a.js", "-$A", "y = f(-a)", "y = -(-a)", id="signs that would merge"),
        pytest.param("a.js", "new $A()", "y = f(g())", "y = new (g())()", id="a call after new"),
        pytest.param(
            "a.js", "() => $A", "y = f({a: 1})", "y = () => ({a: 1})", id="a captured object after an arrow"
        ),
        pytest.param(
            "a.py", "$A + 1", "2 * f(a or b)\n", "2 * ((a or b) + 1)\n", id="both capture and replacement"
        ),
        pytest.param("a.py", "$A * 2 + 1", "f(f(a))\n", "(a * 2 + 1) * 2 + 1\n", id="nested matches"),
    ],
)
def test_brackets_are_added_in_each_language(fix_call, path, replacement, before, after):
    assert fix_call(path, replacement, before) == after


@pytest.mark.parametrize(
    ("path", "replacement", "before", "after"),
    [
        pytest.param(
            "a.js", "$A.length", 'y = f("a + b")', 'y = "a + b".length', id="an operator in a string"
        ),
        pytest.param("a.py", "$A + 1", "f(a * b)\n", "a * b + 1\n", id="a tighter operand"),
        pytest.param("a.py", "$A * 2", "c + f(a)\n", "c + a * 2\n", id="a tighter replacement"),
        pytest.param(
            "a.js", "$A == null", "y = !f(a + b)", "y = !(a + b == null)", id="only around the replacement"
        ),
        pytest.param(
            "a.js", "$A.length", "y = 2 * f(a + b)", "y = 2 * (a + b).length", id="only around the capture"
        ),
        pytest.param(
            "a.js",
            "$A",
            "y = f(a * b) + f(c || d)",
            "y = a * b + (c || d)",
            id="beside a fix that needs them",
        ),
        pytest.param(
            "a.js",
            "throw $A",
            "if (b) f(a); else c;",
            "if (b) throw a; else c;",
            id="a call that becomes a statement",
        ),
        pytest.param(
            "a.js", "throw $A", "f(a) // why\n", "throw a // why\n", id="a statement before a comment"
        ),
        pytest.param(
            "a.rs",
            "g::<Vec<u8>>($A)",
            "fn h(){ f(a); }",
            "fn h(){ g::<Vec<u8>>(a); }",
            id="nested type arguments",
        ),
    ],
)
def test_no_needless_brackets_are_added(fix_call, path, replacement, before, after):
    assert fix_call(path, replacement, before) == after


@pytest.mark.parametrize(
    ("path", "replacement", "text"),
    [
        pytest.param("a.js", "$A + 1", "a = b\nf(x) * 2\n", id="it would continue the line above"),
        pytest.param("a.js", "[$A].length", "a = b\nf(x)\n", id="an array would index the line above"),
        pytest.param("a.js", "g($A); h()", "if (b) f(a);", id="two statements as the body of an if"),
        pytest.param("a.py", "g($A)\nh()", "if b: f(a)\n", id="a second line after a one-line if"),
        pytest.param("a.js", "if ($A) g()", "if (b) f(a); else c;", id="an if that takes the else"),
        pytest.param("a.py", "$A + 1", "g(f(*a))\n", id="a spread as an operand"),
    ],
)
def test_a_fix_that_no_brackets_can_save_is_left_out(fix_call, path, replacement, text):
    assert fix_call(path, replacement, text) == text


@pytest.mark.parametrize(
    ("path", "replacement", "text"),
    [
        pytest.param("a.ts", "", "a = b\nf(1);\n[1].forEach(g)\n", id="statements would join"),
        pytest.param("a.js", "", "a\nf(1);\n`b`.trim()\n", id="a template would get a tag"),
        pytest.param("a.js", "", "while (a) f(1);\n{ b }", id="the body of a loop"),
        pytest.param("a.c", "", "void g(){if (a) f(1); b();}", id="the body of an if in C"),
        pytest.param(
            "a.kt", "", "fun g() {\n  if (a)\n    f(1)\n  b()\n}\n", id="the body of an if in Kotlin"
        ),
        pytest.param("a.js", "", "g(\n  f(1)\n)\n", id="an argument on its own line"),
        pytest.param("a.js", "", "function g(){return f(1)}", id="a returned value"),
        pytest.param("a.rb", "", "f(1) if a\n", id="a statement with a modifier"),
    ],
)
def test_a_deletion_that_changes_other_code_is_left_out(fix_call, path, replacement, text):
    assert fix_call(path, replacement, text) == text


@pytest.mark.parametrize(
    ("path", "replacement", "before", "after"),
    [
        pytest.param("a.js", "", "f(1) // why\nb\n", " // why\nb\n", id="before a comment"),
        pytest.param(
            "a.js",
            "",
            "a = b\nf(1);\nf(2);\n[1].x\n",
            "a = b\nf(2);\n[1].x\n",
            id="all but the one that keeps two apart",
        ),
        pytest.param(
            "a.py", "", "if a:\n    f(1)\n    f(2)\n", "if a:\n    f(1)\n", id="all but the last of a block"
        ),
        pytest.param(
            "a.rb", "", "if a\n  f(1)\nend\n", "if a\nend\n", id="the only one of a block that may be empty"
        ),
        pytest.param(
            "a.py",
            "",
            "if a:\n    f(1)\nf(2)\nif a:\n    f(1)\nf(2)\n",
            "if a:\n    f(1)\nif a:\n    f(1)\n",
            id="among many that must stay",
        ),
    ],
)
def test_a_statement_is_deleted(fix_call, path, replacement, before, after):
    assert fix_call(path, replacement, before) == after


@pytest.mark.parametrize(
    ("path", "regex", "replacement", "before", "after"),
    [
        pytest.param(
            "a.js", "isNil\\((.*?)\\)", "\\1 == null", "y = !isNil(a)", "y = !(a == null)", id="replacement"
        ),
        pytest.param(
            "a.js",
            "isNil\\((?P<x>.*?)\\)",
            "\\g<x> == null",
            "y = isNil(a || b)",
            "y = (a || b) == null",
            id="named group",
        ),
        pytest.param(
            "a.js",
            "\\bget\\(",
            "await load(",
            "async () => get(a).b",
            "async () => (await load(a)).b",
            id="part of a node",
        ),
        pytest.param(
            "a.ts", "\\bany\\b", "A | B", "let a: any[], b: any", "let a: (A | B)[], b: A | B", id="a type"
        ),
        pytest.param(
            "a.sql",
            "TWICE\\((\\w+)\\)",
            "\\1 + \\1",
            "SELECT 'é', TWICE(a) * 2, TWICE(b);",
            "SELECT 'é', (a + a) * 2, b + b;",
            id="SQL",
        ),
        pytest.param(
            "a.js", "isNil\\((.*?)\\)", "\\1 == null", "// !isNil(a)", "// !a == null", id="none in a comment"
        ),
        pytest.param(
            "a.js",
            "\\bvar\\b",
            "let",
            "var a = () => { var b }",
            "let a = () => { let b }",
            id="none for a keyword",
        ),
        pytest.param("a.sh", "sudo ", "", "sudo make\n", "make\n", id="none for a word of a command"),
        pytest.param(
            "a.js",
            "debugger;",
            "",
            "if (a) debugger;\nb()\ndebugger;\n",
            "if (a) debugger;\nb()\n",
            id="the body of an if stays",
        ),
        pytest.param(
            "a.js", ";$", "", "a;\nb;\n[1].x;\n", "a\nb;\n[1].x\n", id="a semicolon that matters stays"
        ),
        pytest.param(
            "a.md", "^#(\\w)", "# \\1", "#Title\n", "# Title\n", id="markup may change its structure"
        ),
    ],
)
def test_a_regex_fix_keeps_the_shape_too(fix, path, regex, replacement, before, after):
    assert fix({"grep": {"regex": regex, "fix": replacement}}, path, before) == after


def test_no_brackets_are_added_in_bash_where_they_start_a_subshell(fix):
    table = {"pattern": {"language": "bash", "match": "enter $A", "fix": "mkdir $A && cd $A"}}
    assert fix(table, "a.sh", "enter a\nb || enter c\n") == "mkdir a && cd a\nb || enter c\n"


def test_matches_are_fixed_however_deeply_they_are_nested(fix_call):
    assert fix_call("a.py", "g($A)", "f(" * 30 + "a" + ")" * 30) == "g(" * 30 + "a" + ")" * 30


@pytest.mark.parametrize(
    ("replacement", "lines"),
    [
        pytest.param("$A + 1", "x = 2 * f(a or b)\n", id="all need brackets"),
        pytest.param("", "if a:\n    f(1)\nf(2)\n", id="half must stay"),
        pytest.param("g($A, key=1)", "f(key=2)\nf(a)\n", id="Python itself rejects half"),
    ],
)
def test_ten_times_the_matches_take_no_more_parses(monkeypatch, replacement, lines):
    check = compiled({"pattern": {"language": "python", "match": "f($A)", "fix": replacement}})
    parse = Mock(wraps=trees.parse)
    monkeypatch.setattr(trees, "parse", parse)
    monkeypatch.delattr("os.fork")  # so that the parses are made, and counted, in this process
    rewrite.fix_text([check], "a.py", lines * 6)
    parses_for_few = parse.call_count
    parse.reset_mock()
    rewrite.fix_text([check], "a.py", lines * 60)
    assert parse.call_count <= parses_for_few
