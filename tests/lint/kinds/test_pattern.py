import pytest

from support.checks import lines
from tacitlint.lint.syntax.languages import BUILT_IN

MIXED = 'eval(a)\n# eval(b)\ns = "eval(c)"\nt = f"{eval(d)}"\n'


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
