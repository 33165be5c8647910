import pytest

from tacitlint.lint.fix import validity
from tacitlint.lint.source import Source


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        pytest.param("a.js", "f(1);", "f(1;", id="ast-grep's grammar"),
        pytest.param("a.sql", "SELECT a FROM b;", "SELECT (a FROM b;", id="SQL's wheel"),
        pytest.param("a.py", "if a:\n    b\n", "if a:\n", id="what only Python itself rejects"),
        pytest.param("a.toml", "a = 1\n", "a =\n", id="TOML"),
    ],
)
def test_a_new_syntax_error_is_worse(path, before, after):
    assert validity.is_worse(Source(path, before), Source(path, after))


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        pytest.param("a.py", "f(1)\ndef half(\n", "g(1)\ndef half(\n", id="an error that was there"),
        pytest.param("a.txt", "f(1)", "f(1", id="no parser"),
    ],
)
def test_an_edit_that_adds_no_error_is_not_worse(path, before, after):
    assert not validity.is_worse(Source(path, before), Source(path, after))
