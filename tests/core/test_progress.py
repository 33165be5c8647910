import io
import sys

import pytest

from tacitlint.core import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def every_loop_is_long(monkeypatch):
    monkeypatch.setattr(progress, "_SECONDS_BEFORE_BAR", -1)
    monkeypatch.setenv("TERM", "xterm")


def run_nested_loops(monkeypatch, stderr):
    """Return the pairs that two tracked loops give, and what they draw."""
    monkeypatch.setattr(sys, "stderr", stderr)
    pairs = []
    for letter in progress.track("abc", 3, "Outer"):
        pairs += [letter + digit for digit in progress.track("12", 2, "Inner")]
    return pairs, stderr.getvalue()


def test_a_short_loop_draws_nothing(monkeypatch):
    _, drawn = run_nested_loops(monkeypatch, Terminal())
    assert drawn == ""


def test_nothing_is_drawn_into_a_pipe(monkeypatch, every_loop_is_long):
    _, drawn = run_nested_loops(monkeypatch, io.StringIO())
    assert drawn == ""


def test_only_the_outermost_long_loop_has_a_bar(monkeypatch, every_loop_is_long):
    _, drawn = run_nested_loops(monkeypatch, Terminal())
    assert "Outer" in drawn
    assert "Inner" not in drawn


def test_no_item_is_lost_when_the_bar_takes_over(monkeypatch, every_loop_is_long):
    pairs, _ = run_nested_loops(monkeypatch, Terminal())
    assert pairs == ["a1", "a2", "b1", "b2", "c1", "c2"]
