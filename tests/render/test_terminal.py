import pytest

from tacitlint.render import terminal


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        pytest.param("a\x1b[2Jb", "a\ufffd[2Jb", id="escape sequence"),
        pytest.param("a\u202eb", "a\ufffdb", id="change of direction"),
        pytest.param("a\udce9", "a\ufffd", id="undecodable byte"),
        pytest.param("a\tb\n名", "a\tb\n名", id="harmless"),
    ],
)
def test_safe(text, shown):
    assert terminal.safe(text) == shown


def test_paint_in_colour():
    assert terminal.Paint(in_colour=True)("a", "bold") == "\x1b[1ma\x1b[0m"


@pytest.mark.parametrize(("text", "short"), [("abc", "abc"), ("abcd", "ab…")], ids=["fits", "too long"])
def test_shorten(text, short):
    assert terminal.shorten(text, 3) == short


@pytest.mark.parametrize("phrase", ["0 matches", "1 match", "1,200 matches"])
def test_count(phrase):
    number = int(phrase.split()[0].replace(",", ""))
    assert terminal.count(number, "match", "matches") == phrase
