"""Gemini CLI's rules for an edit, where no recorded edit shows them."""

import os

import pytest

from tacitlint.agents.edits import EditFails, EditUnsure
from tacitlint.agents.gemini import edits


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    [
        pytest.param("  a\nb\n", "a ", "", "b\n", id="a deleted line takes its newline"),
        pytest.param("  a\n\tb\n a", "a ", "c", "  c\n\tb\n c", id="each match keeps its indent"),
        pytest.param("\ufeffa\nb\n", "a ", "c", "c\nb\n", id="a BOM goes with the first line"),
        pytest.param("f(\r\n  a\r\n)\r\n", "f(a)", "g(\\1)", "g(\\1)\r\n", id="tokens over several lines"),
    ],
)
def test_a_loose_match(before, old, new, after):
    assert edits.replace(old, new, True, before.encode()) == after.encode()


@pytest.mark.parametrize(
    ("before", "old", "new"),
    [
        pytest.param(None, "a", "b", id="no file"),
        pytest.param(b"a\n", "a", "a", id="no change"),
        pytest.param(b" a\n  a\n", "a ", "b", id="two loose matches"),
    ],
)
def test_an_edit_that_the_client_rejects_fails(before, old, new):
    with pytest.raises(EditFails):
        edits.replace(old, new, False, before)


def test_a_placeholder_that_was_there_may_stay():
    old, new = "a\n// rest of code ...", "b\n// rest of code ..."
    assert edits.replace(old, new, False, old.encode()) == new.encode()


def test_a_loose_match_is_not_guessed_in_a_file_with_a_lone_carriage_return():
    with pytest.raises(EditUnsure):
        edits.replace("b ", "c", False, b"a\rz\nb\n")


def test_a_new_file_has_crlf_on_windows(monkeypatch):
    monkeypatch.setattr(os, "linesep", "\r\n")
    assert edits.write_file("a\n", None) == b"a\r\n"
