from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from tacitlint.core.line_diff import unchanged_lines

lines = st.lists(st.sampled_from("aabbcdefgh"), max_size=12)


@given(lines, lines)
def test_the_pairs_are_equal_lines_in_order(old, new):
    pairs = unchanged_lines(old, new)
    assert all(old[pair.old] == new[pair.new] for pair in pairs)
    assert all(first.old < second.old and first.new < second.new for first, second in pairwise(pairs))


@given(lines, st.integers(0, 12))
def test_an_insertion_leaves_every_old_line_unchanged(old, index):
    assert len(unchanged_lines(old, [*old[:index], "new", *old[index:]])) == len(old)


def test_a_moved_line_is_not_unchanged():
    assert unchanged_lines("abcd", "bcda") == [(1, 0), (2, 1), (3, 2)]


def test_a_long_repetitive_text_that_is_edited_in_place_keeps_its_other_lines():
    pairs = unchanged_lines(["old", "same"] * 300, ["new", "same"] * 300)
    assert pairs == [(index, index) for index in range(1, 600, 2)]


def test_ten_times_the_lines_take_about_ten_times_the_comparisons():
    comparisons = []

    class Line(str):
        __hash__ = str.__hash__

        def __eq__(self, other):
            comparisons[-1] += 1
            return str.__eq__(self, other)

    def rows(count, status):
        return [Line(line) for row in range(count) for line in ("{", f"id: {row}", status, "}")]

    for count in (100, 1000):
        comparisons.append(0)
        unchanged_lines(rows(count, "old"), rows(count, "new"))
    assert comparisons[1] <= 11 * comparisons[0]
