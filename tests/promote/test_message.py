import pytest

from tacitlint.promote import message


@pytest.mark.parametrize(
    ("text", "summary"),
    [
        pytest.param("No `IList`. `grep -r IList .`", "No `IList`.", id="grep at the end"),
        pytest.param("No `IList`: `rg IList`", "No `IList`", id="grep after a colon"),
        pytest.param("No `IList` (`rg IList`) here.", "No `IList` here.", id="grep in brackets"),
        pytest.param("Use `rg a`, not `grep -r a`.", "Use `rg a`, not `grep -r a`.", id="rule about greps"),
        pytest.param("Use `f = () => x`.", "Use `f = () => x`.", id="empty brackets in code"),
    ],
)
def test_a_summary_loses_only_the_greps_that_check_the_rule(text, summary):
    assert message.summary(text) == summary
