import pytest

from tacitlint.papercuts import pairs
from tacitlint.papercuts.pairs import Pair


@pytest.mark.parametrize(
    ("text", "language"),
    [
        pytest.param("Bad:\n```py\na()\n```\n**Good**\n```\nb()\n```", "py", id="two fences"),
        pytest.param("```js\n// ❌ no\na()\n// a remark\n// ✅ yes\nb()\n```", "js", id="comments above"),
        pytest.param("```py\nimport c\na()  # bad\nb()  # good\n```", "py", id="comments behind"),
        pytest.param("```diff\n@@ -1 +1 @@\n-a()\n+b()\n```", "", id="a diff"),
        pytest.param("```go\na()\n```\n```suggestion\nb()\n```", "go", id="a suggestion"),
    ],
)
def test_each_way_to_show_a_pair(text, language):
    assert pairs.find(text) == Pair(language, "a()", "b()")


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("Bad:\n```\na()\n```", id="one side"),
        pytest.param("```\na()\n```\n```\nb()\n```", id="no labels"),
        pytest.param(
            "Never forget that every handler begins like this:\n```\na()\n```\nGood:\n```\nb()\n```",
            id="a sentence in place of a label",
        ),
    ],
)
def test_what_is_no_pair(text):
    assert pairs.find(text) is None
