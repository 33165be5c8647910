import pytest

from tacitlint.learn.instincts import grouping, instinct


def representative_actions(weaker, stronger):
    instincts = [
        instinct.new("", weaker, "domain")._replace(confidence=0.7),
        instinct.new("", stronger, "domain")._replace(confidence=0.8),
    ]
    return [representative.action for representative in grouping.representatives(instincts)]


def test_the_most_confident_stands_for_those_like_it():
    stronger = "Always run unit tests before a commit"
    assert representative_actions("Run the tests before a commit", stronger) == [stronger]


@pytest.mark.parametrize(
    ("weaker", "stronger"),
    [
        pytest.param("Always squash small commits", "Never squash small commits", id="negation"),
        pytest.param("Prefer tabs over spaces", "Prefer spaces over tabs", id="opposite preference"),
        pytest.param("Use `a`, not `b`.", "Use `b`, not `a`.", id="opposite code"),
        pytest.param("Format Python files with `black`", "Format Python files with `ruff`", id="other code"),
        pytest.param("Run tests before a commit", "Run tests after a commit", id="other order"),
        pytest.param("先跑测试", "不要提交", id="Chinese"),
    ],
)
def test_instincts_that_may_conflict_stay_apart(weaker, stronger):
    assert representative_actions(weaker, stronger) == [stronger, weaker]
