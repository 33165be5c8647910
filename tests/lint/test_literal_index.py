from unittest import mock

from hypothesis import given
from hypothesis import strategies as st

from support.checks import compiled
from tacitlint.lint import engine, literal_index
from tacitlint.lint.engine import Engine, FileText
from tacitlint.lint.literal_index import LiteralIndex

REGEXES = ["save", "saved|avenue", "(?i)SAVE", "a|nue", "café", r"\d"]
CHECKS = [compiled({"grep": {"regex": regex}}, f"c{number}") for number, regex in enumerate(REGEXES)]


@given(st.lists(st.sampled_from(["s", "ave", "d", "nue", "SAVE", "caf", "é", "\ud800", " "])).map("".join))
def test_only_checks_that_cannot_match_are_ruled_out(text):
    with mock.patch.object(literal_index, "_WINDOW_BYTES", 3):
        left = LiteralIndex(CHECKS).not_ruled_out(CHECKS, text)
    assert all(check in left for check in CHECKS if check.may_match(text))


def test_a_check_whose_literals_are_absent_is_ruled_out():
    left = LiteralIndex(CHECKS).not_ruled_out(CHECKS, "save")
    assert [check.id for check in left] == ["c0", "c2", "c3", "c5"]


def test_an_index_of_no_literals_rules_nothing_out():
    assert LiteralIndex([]).not_ruled_out(CHECKS, "text") == CHECKS


def test_the_engine_finds_the_same_with_an_index(monkeypatch):
    texts = [FileText("a.txt", text, CHECKS) for text in ("savenue", "Save 1", "café", "")]
    without_index = dict(Engine().check_texts(texts))
    monkeypatch.setattr(engine, "_MIN_FILES_FOR_INDEX", 0)
    assert dict(Engine().check_texts(texts)) == without_index
