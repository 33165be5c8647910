import pytest


@pytest.mark.parametrize(
    ("path", "replacement", "text"),
    [
        pytest.param("a.kt", "", "fun g() {\n  for (a in b)\n    f(a)\n  h()\n}\n", id="Kotlin's for"),
        pytest.param("a.c", "", "void g(){\neach(p, q) f(p);\nh();\n}\n", id="a loop macro"),
        pytest.param(
            "a.c", "h($A); h(0)", "void g(){\neach(p, q) f(p);\n}\n", id="two statements after a loop macro"
        ),
        pytest.param(
            "a.c",
            "",
            "void g(){\nif (a)\n#ifdef D\nh();\n#else\nf(1);\n#endif\nh();\n}\n",
            id="a body under #ifdef",
        ),
        pytest.param(
            "a.cs", "", "class A{void g(){if (a)\n#if D\nf(1);\n#endif\nh();}}", id="a body under #if"
        ),
        pytest.param(
            "a.c", "", "void g(){\n#ifdef D\nif (a)\n#endif\nf(1);\nh();\n}\n", id="an if under #ifdef"
        ),
        pytest.param("a.c", "", "void g(){\n#pragma omp critical\nf(1);\nh();\n}\n", id="a pragma"),
        pytest.param("a.js", "", "// eslint-disable-next-line\nf(1);\nh();\n", id="a comment for ESLint"),
        pytest.param("a.py", "", "# tacitlint: ignore[other] why\nf(1)\nh()\n", id="a waiver above"),
        pytest.param("a.py", "", "f(1)  # tacitlint: ignore[other] why\nh()\n", id="a waiver beside"),
    ],
)
def test_a_governed_statement_stays(fix_call, path, replacement, text):
    assert fix_call(path, replacement, text) == text


@pytest.mark.parametrize(
    ("path", "replacement", "before", "after"),
    [
        pytest.param(
            "a.c",
            "",
            "void g(){\n#ifdef D\nf(1);\n#endif\n}\n",
            "void g(){\n#ifdef D\n#endif\n}\n",
            id="under #ifdef",
        ),
        pytest.param("a.js", "", "// why\nf(1);\nh();\n", "// why\nh();\n", id="below a plain comment"),
        pytest.param(
            "a.py",
            "",
            "g()  # tacitlint: ignore[other] why\nf(1)\n",
            "g()  # tacitlint: ignore[other] why\n",
            id="below another line's waiver",
        ),
    ],
)
def test_a_statement_that_only_looks_governed_is_deleted(fix_call, path, replacement, before, after):
    assert fix_call(path, replacement, before) == after
