import pytest

RENAME = {"regex": "old", "fix": "neu"}
DELETE = {"regex": r"Debug\(\);", "fix": ""}


@pytest.mark.parametrize(
    ("grep", "before", "after"),
    [
        pytest.param(
            {"regex": r"\bIList<(\w+)>", "fix": r"List<\1>"},
            "IList<A> a; IList<B> b;\n",
            "List<A> a; List<B> b;\n",
            id="two on a line",
        ),
        pytest.param(RENAME | {"where": "code"}, "old(); // old\n", "neu(); // old\n", id="only the match"),
        pytest.param(
            {"regex": r"a\n", "multiline": True, "fix": "b\nc\n"},
            "x\r\na\r\ny\nz",
            "x\r\nb\r\nc\r\ny\nz",
            id="mixed line ends",
        ),
        pytest.param({"regex": "z", "fix": "b\nc"}, "x\r\nz", "x\r\nb\r\nc", id="last line without an end"),
        pytest.param(
            RENAME,
            "\ufeff// caf\udce9 \udcf0\udc9f 🙂\nold",
            "\ufeff// caf\udce9 \udcf0\udc9f 🙂\nneu",
            id="BOM and bytes that are not UTF-8",
        ),
    ],
)
def test_an_edit_keeps_the_rest_of_the_file(fix, grep, before, after):
    assert fix({"grep": grep}, "a.cs", before) == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        pytest.param("a();\r\n  Debug();\r\nb(); Debug();\r\n", "a();\r\nb(); \r\n", id="CRLF"),
        pytest.param("a();\r  Debug();\rb();\r", "a();\rb();\r", id="CR"),
        pytest.param("Debug(); a();\n", " a();\n", id="code after it"),
    ],
)
def test_a_deletion_takes_its_line_only_if_nothing_else_is_on_it(fix, before, after):
    assert fix({"grep": DELETE}, "a.cs", before) == after


def test_no_edit_replaces_a_byte_that_is_not_utf8(fix):
    assert fix({"grep": {"regex": "o(.)d", "fix": r"n\1"}}, "a.cs", "o\udce9d") == "o\udce9d"
