import pytest

from support.checks import compiled, judged, lines
from tacitlint.core.errors import UserError
from tacitlint.lint.syntax.languages import BUILT_IN

MIXED = 'eval(a)\n# eval(b)\ns = "eval(c)"\nt = f"{eval(d)}"\n'


@pytest.mark.parametrize(
    ("options", "path", "text", "expected"),
    [
        ({}, "a.py", MIXED, [1, 2, 3, 4]),
        ({"where": "code"}, "a.py", MIXED, [1, 4]),
        ({"where": "comments"}, "a.py", MIXED, [2]),
        ({"where": ["code", "strings"]}, "a.py", MIXED, [1, 3, 4]),
        ({"where": "code"}, "a.unknown", MIXED, [1, 2, 3, 4]),
        ({"where": "code"}, "run", "#!/usr/bin/env python3\n# eval(\neval(x)\n", [3]),
        ({"where": "code"}, "a.sql", "-- é eval(\nSELECT 'eval(',\n eval(1);\n", [3]),
        ({"where": "code"}, "a.ts", "`eval(\n${eval(x)}`; /* eval( */\n", [2]),
        ({"ignore_case": True}, "a.txt", "EVAL(", [1]),
        ({"regex": r"a\s+b"}, "a.txt", "a\nb\n", []),
        ({"regex": r"a\s+b", "multiline": True}, "a.txt", "a\nb\n", [1]),
        ({"regex": "x$"}, "a.txt", "x\r\nx y\r\n", [1]),
        ({"unless": "safe"}, "a.txt", "eval( safe\neval(\n", [2]),
        ({"unless_above": "SAFE"}, "a.py", "# SAFE\n# really\neval(a)\neval(b)\n", [4]),
        ({"language": "go"}, "a.py", MIXED, []),
    ],
)
def test_grep(options, path, text, expected):
    assert lines({"grep": {"regex": r"eval\("} | options}, path, text) == expected


@pytest.mark.parametrize(
    ("language", "match", "path", "text", "expected"),
    [
        ("python", "eval($$$A)", "a.py", MIXED + "ast.literal_eval(x)\n", [1, 4]),
        ("go", "fmt.Println($A)", "a.go", "package a\nfunc f() {\n fmt.Println(1)\n}\n", [3]),
        ("c", "foo($A)", "a.c", "void f() {\n int x = foo(1);\n}\n", [2]),
        (
            "python",
            "f($$$, s=True, $$$)",
            "a.py",
            "f(a, s=True)\nf(s=True)\nf(s=True, b=1)\nf(a)\n",
            [1, 2, 3],
        ),
        ("typescript", "alert($A)", "a.tsx", "<b>{alert(1)}</b>", [1]),
        ("typescript", "alert($A)", "a.mts", "alert(1)", [1]),
        ("typescript", "<b>$$$</b>", "a.tsx", "x = <b>a</b>", [1]),
        (["js", "ruby"], "alert($A)", "a.rb", "alert(1)", [1]),
        ("json", '"debug": true', "a.json", '{\n"debug": true}', [2]),
        ("php", "var_dump($A)", "a.php", "<?php\nvar_dump($x);", [2]),
        ("python", ["a()", "b()"], "a.py", "a()\nb()\nc()\n", [1, 2]),
    ],
)
def test_pattern(language, match, path, text, expected):
    assert lines({"pattern": {"language": language, "match": match}}, path, text) == expected


@pytest.mark.parametrize("language", BUILT_IN)
def test_pattern_takes_every_language_of_ast_grep(language):
    table = {"pattern": {"language": language, "rule": {"regex": "needle"}}}
    assert lines(table, "a" + BUILT_IN[language].split()[0], "needle\n")


@pytest.mark.parametrize(
    ("language", "path", "node", "text"),
    [
        ("python", "a.py", "identifier", "result = 1"),
        ("javascript", "a.js", "identifier", "let result"),
        ("typescript", "a.tsx", "identifier", "let result: T"),
        ("go", "a.go", "identifier", "var result int"),
        ("rust", "a.rs", "identifier", "fn result() {}"),
        ("java", "a.java", "identifier", "class result {}"),
        ("c#", "a.cs", "identifier", "class result {}"),
        ("bash", "a.sh", "variable_name", "result=1"),
        ("sql", "a.sql", "identifier", "SELECT result FROM t;"),
    ],
)
def test_query_needs_no_install_for(language, path, node, text):
    table = {"query": {"language": language, "match": f'(({node}) @name (#eq? @name "result"))'}}
    assert lines(table, path, f"\n{text}\n") == [2]


def test_query_not_any_of_filters_and_columns_are_characters():
    match = '(assignment left: (identifier) @name (#not-any-of? @name "a" "b")) @all'
    table = {"query": {"language": "python", "match": match, "capture": "name"}}
    (finding,) = judged(table, {}, {"a.py": "a = 1\nb = 'é'; c = 3\n"}).findings
    assert (finding.line, finding.column, finding.end_column) == (2, 10, 11)


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ({"pattern": {"language": "python", "match": "print("}}, "would match nothing"),
        ({"pattern": {"language": "python", "match": "a()\nb()"}}, "ast-grep rejects"),
        ({"pattern": {"language": "pyhton", "match": "a"}}, "Did you mean `python`"),
        ({"pattern": {"language": "python", "rule": {"kind": "nope"}}}, "Kind `nope` is invalid"),
        ({"pattern": {"language": "go", "match": "a", "rule": {"has": {"stopby": "end"}}}}, "`stopBy`"),
        ({"query": {"language": "python", "match": '((identifier) @a (#eqq? @a "x"))'}}, "unknown predicate"),
        ({"query": {"language": "python", "match": "(identifier)"}}, "captures nothing"),
        ({"query": {"language": "python", "match": "(nope) @a"}}, "not a valid python query"),
        ({"query": {"language": "elm", "match": "(a) @a"}}, "pip install tree-sitter-elm"),
        ({"grep": {"regex": "[[:space:]]"}}, "POSIX class"),
        ({"python": {"call": "print()"}}, "not a dotted name"),
    ],
)
def test_what_would_silently_match_nothing_or_everything_is_an_error(table, said):
    with pytest.raises(UserError, match=said):
        compiled(table)
