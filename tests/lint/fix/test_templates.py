import pytest


def pattern(match, replacement, language="python"):
    return {"pattern": {"language": language, "match": match, "fix": replacement}}


@pytest.mark.parametrize(
    ("match", "replacement", "before", "after"),
    [
        pytest.param(
            "print($$$A)",
            "log($$$A)",
            "é = print(print(1), '🙂',  2)\n",
            "é = log(log(1), '🙂',  2)\n",
            id="nested matches",
        ),
        pytest.param(
            "print($$$A)",
            "log($$$A)",
            "print(\n    a,\n    b  # why\n)\n",
            "log(\n    a,\n    b  # why\n)\n",
            id="layout of arguments",
        ),
        pytest.param(
            "print(0, $$$A)", "log($$$A)", "print(0, a, b)\n", "log(a, b)\n", id="some of the arguments"
        ),
        pytest.param("[$$$A]", "Vector($$$A)", "[a, b]\n", "Vector(a, b)\n", id="from other brackets"),
        pytest.param("print($$$A)", "log(0, $$$A)", "print()\n", "log(0)\n", id="comma before nothing"),
        pytest.param(
            "print($$$A)",
            "log($$$A, end=0)",
            "print()\nprint(1,)\n",
            "log(end=0)\nlog(1, end=0)\n",
            id="comma after nothing or a comma",
        ),
        pytest.param(
            "f($A)",
            "g($A)\nh()",
            "if x:\r\n\tf(1)\r\n",
            "if x:\r\n\tg(1)\r\n\th()\r\n",
            id="second line is indented",
        ),
        pytest.param(
            "f($A)", "g($A, $A)", "f('$A')\n", "g('$A', '$A')\n", id="code that looks like a metavariable"
        ),
    ],
)
def test_a_template_is_filled_from_the_match(fix, match, replacement, before, after):
    assert fix(pattern(match, replacement), "a.py", before) == after


@pytest.mark.parametrize(
    ("match", "replacement", "text"),
    [
        pytest.param("f($A, $B)", "g($B, $A)", "f(1,  # why\n  2)\n", id="comment would be lost"),
        pytest.param("f($$$A)", "", "f(1,  # why\n  2)\n", id="comment would be deleted"),
        pytest.param(["f($A)", "f()"], "g($A)", "f()\n", id="metavariable of another alternative"),
        pytest.param("breakpoint()", "", "if x:\n    breakpoint()\n", id="block would be empty"),
    ],
)
def test_an_unsafe_replacement_is_left_out(fix, match, replacement, text):
    assert fix(pattern(match, replacement), "a.py", text) == text


def test_the_start_of_a_chained_comparison_is_not_replaced(fix):
    before = "a != None != b\nc != None and d\n"
    assert (
        fix(pattern("$A != None", "$A is not None"), "a.py", before)
        == "a != None != b\nc is not None and d\n"
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        pytest.param(
            "breakpoint()\nif x:\n    breakpoint()\n",
            "if x:\n    breakpoint()\n",
            id="but not the only one of a block",
        ),
        pytest.param("if x:\n    breakpoint()\n    y\n", "if x:\n    y\n", id="one of two in a block"),
    ],
)
def test_an_empty_template_deletes_a_statement(fix, before, after):
    assert fix(pattern("breakpoint()", ""), "a.py", before) == after


def test_only_a_whole_statement_of_a_block_is_deleted(fix):
    kept = "if (a) log(1)\nsave()\nconst f = () => log(2)\nrun()\n"
    before = "log(0);\n" + kept + "{\n  log(3)\n}"
    assert fix(pattern("log($$$A)", "", "javascript"), "a.js", before) == kept + "{\n}"


@pytest.mark.parametrize(
    ("path", "replacement", "before", "after"),
    [
        pytest.param(
            "a.py",
            'g("""a\nb""",\n  $A)',
            "if x:\n    f(1)\n",
            'if x:\n    g("""a\nb""",\n      1)\n',
            id="Python",
        ),
        pytest.param("a.js", "g($A, `a\nb`)", "{\n  f(1)\n}", "{\n  g(1, `a\nb`)\n}", id="JavaScript"),
    ],
)
def test_a_string_of_the_template_is_not_indented(fix_call, path, replacement, before, after):
    assert fix_call(path, replacement, before) == after


def test_a_statement_keeps_the_semicolon_that_the_pattern_leaves_out(fix):
    table = pattern("var $A = $B", "let $A = $B", "javascript")
    assert fix(table, "a.js", "var a = {};\nvar b = 1\n") == "let a = {};\nlet b = 1\n"


def test_a_list_keeps_its_layout_in_other_brackets(fix):
    table = pattern("array($$$A)", "[$$$A]", "php")
    assert fix(table, "a.php", "<?php array(\n  1, // why\n);") == "<?php [\n  1, // why\n];"
