import pytest

from support.checks import judged, lines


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
    "match",
    [
        pytest.param(
            '((identifier) @n (#eq? @n "foo")) ((identifier) @n (#eq? @n "bar"))', id="two patterns"
        ),
        pytest.param('((identifier) @n (#any-of? @n "foo" "bar"))', id="any-of"),
    ],
)
def test_a_file_needs_only_one_of_a_querys_alternatives(match):
    assert lines({"query": {"language": "python", "match": match}}, "a.py", "bar = 1\n") == [1]


def test_a_match_that_lacks_the_reported_capture_is_no_finding():
    query = {"language": "python", "match": "(return_statement (_)? @value) @all", "capture": "value"}
    assert lines({"query": query}, "a.py", "def f(): return\ndef g(): return 1\n") == [2]
