import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tacitlint.papercuts import similarity

LONG = "Always run `lint` on 2 cores, then read every warning line, fix each cause, rerun tests, push later."


@pytest.mark.parametrize(
    ("other", "is_repeat"),
    [
        pytest.param(LONG.lower(), True, id="another case"),
        pytest.param(LONG.replace("later", "afterwards"), True, id="one other word"),
        pytest.param(LONG.replace("lint", "fmt"), False, id="other code"),
        pytest.param(LONG.replace("2", "4"), False, id="another number"),
        pytest.param(LONG.replace("Always", "Never"), False, id="its opposite"),
        pytest.param("!", False, id="no words"),
    ],
)
def test_a_repeat_is_nearly_verbatim_and_has_the_same_facts(other, is_repeat):
    assert similarity.is_repeat(LONG, other) is is_repeat


@pytest.mark.parametrize(
    ("first", "second", "is_repeat"),
    [
        pytest.param("Use `a == b`.", "Use `a != b`.", False, id="another operator"),
        pytest.param("Use `===`, not `==`.", "Use `==`, not `===`.", False, id="swapped operators"),
        pytest.param("Use == here.", "Use != here.", False, id="operators in prose"),
        pytest.param("Never use `a && b`.", "Never use `a || b`.", False, id="logic"),
        pytest.param("Use `any`, not `all`.", "Use `all`, not `any`.", False, id="code that is a stop word"),
        pytest.param("Lint before you test.", "Lint after you test.", False, id="another order"),
        pytest.param("Never call `load()`.", "never call load", True, id="without backticks"),
        pytest.param("Never split on ` `.", "Never split on ` `.", True, id="a blank code span"),
        pytest.param("Never split on ` `.", "Never split on `,`.", False, id="a blank span and a comma"),
    ],
)
def test_the_same_words_are_a_repeat_only_with_the_same_code(first, second, is_repeat):
    assert similarity.is_repeat(first, second) is is_repeat


WORDS = st.sampled_from(["red", "green", "blue", "pink", "grey", "teal", "never", "`x`", "7"])


@given(
    base=st.lists(WORDS, max_size=24),
    edits=st.lists(st.tuples(st.integers(0, 24), st.lists(WORDS, max_size=3))),
)
def test_the_finder_finds_what_comparing_every_pair_finds(base, edits):
    lessons = [" ".join(base)]
    lessons += [" ".join([*base[:place], *words, *base[place + 1 :]]) for place, words in edits]
    finder = similarity.RepeatFinder(lessons)
    for index, lesson in enumerate(lessons):
        expected = {other for other in range(index) if similarity.is_repeat(lessons[other], lesson)}
        assert set(finder.earlier_repeats(index)) == expected


def test_the_finder_compares_no_lessons_that_share_only_common_words(monkeypatch):
    compared = []
    monkeypatch.setattr(similarity._Wording, "repeats", lambda first, second: compared.append(second))
    words = ["".join(letters) for letters in itertools.product("bcdfg", repeat=4)]
    lessons = [f"Always keep {word}ing beside {word}er inside {word}s folders." for word in words]
    finder = similarity.RepeatFinder(lessons)
    for index in range(len(lessons)):
        list(finder.earlier_repeats(index))
    assert compared == []


@pytest.mark.parametrize(
    ("first", "second", "cosine", "expected"),
    [
        pytest.param("Add a test", "Cover this", 0.6, True, id="close in meaning"),
        pytest.param("Add a test", "Cover this", 0.5, False, id="far in meaning"),
        pytest.param("Validate inputs", "Needs input validation", None, True, id="the same stems"),
        pytest.param("`eval` is unsafe here", "Drop `eval()`", None, True, id="the same code"),
        pytest.param("eval is unsafe here", "Drop eval", None, False, id="one shared word"),
    ],
)
def test_which_texts_are_alike(first, second, cosine, expected):
    assert similarity.are_alike(first, second, cosine) is expected
