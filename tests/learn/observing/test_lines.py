import pytest

from tacitlint.learn.observing import lines


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        pytest.param("a\n  b\nc", "a\n  B\nc", [("b", "B")], id="one line"),
        pytest.param("a\nb", "c\nd", [("a", "c"), ("b", "d")], id="as many lines"),
        pytest.param("f(a)", "import g\ng(a)", [("f(a)", "g(a)")], id="more lines"),
        pytest.param("a", "a\nb", [], id="an added line"),
        pytest.param("a", "    a", [], id="indentation"),
        pytest.param("a\nb\nc\nd\ne", "f", [], id="a rewrite"),
        pytest.param("a" * 201, "b", [], id="a long line"),
    ],
)
def test_changed_lines_are_paired(old, new, changes):
    assert lines.changed(old, new) == changes
