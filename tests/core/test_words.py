import pytest

from tacitlint.core import words


def test_each_ideograph_is_a_token():
    assert words.tokens("Use snake_case 命名") == ["use", "snake", "case", "命", "名"]


@pytest.mark.parametrize(
    ("text", "slug"),
    [
        pytest.param("Don't use the café's naïve parser here", "dont-use-cafes-naive", id="accents"),
        pytest.param("Test the test", "test", id="repeats and stop words"),
        pytest.param("a" * 39 + " b", "a" * 39, id="cut at a hyphen"),
        pytest.param("不要打印", "", id="no Latin words"),
    ],
)
def test_slug(text, slug):
    assert words.slug(text) == slug


@pytest.mark.parametrize(
    ("first", "second", "share"), [("abc", "bcd", 0.5), ("", "", 0.0)], ids=["overlapping", "empty"]
)
def test_jaccard(first, second, share):
    assert words.jaccard(set(first), set(second)) == share
