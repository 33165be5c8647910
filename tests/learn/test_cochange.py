import pytest

from tacitlint.learn import cochange
from tacitlint.learn.cochange import FilePair


def find_pairs(changes):
    return cochange.find_pairs(changes, min_times=3, min_share=0.8)


def test_a_pair_comes_with_the_changes_that_have_both():
    assert find_pairs([{"a", "b"}, {"c"}, {"a", "b", "c"}, {"a", "b"}]) == {FilePair("a", "b"): [0, 2, 3]}


def test_a_file_is_only_in_its_most_frequent_pair():
    assert list(find_pairs([{"a", "b", "c"}] * 4 + [{"b", "c"}])) == [FilePair("b", "c")]


@pytest.mark.parametrize(
    "changes",
    [
        pytest.param([{"a", "b"}] * 2, id="too seldom"),
        pytest.param([{"a", "b"}] * 3 + [{"a"}], id="one often changes alone"),
        pytest.param([set("abcdefghijklmnop")] * 3, id="large changes"),
    ],
)
def test_weak_evidence_makes_no_pair(changes):
    assert find_pairs(changes) == {}
