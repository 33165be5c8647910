import pytest

from tacitlint.papercuts.report import Report


def test_every_part_of_a_report_is_in_its_lesson():
    report = Report("Do it.", why="Haste.", kind="style", paths=("docs/", "*.py"), bad="a()", good="b()\n")
    assert report.as_markdown() == (
        "Do it.\nWhy: Haste.\nClass: style\nBad:\n```python\na()\n```\nGood:\n```python\nb()\n```"
    )


def test_an_example_with_a_fence_gets_a_longer_one():
    assert Report(bad="```").as_markdown() == "Bad:\n````\n```\n````"


@pytest.mark.parametrize(
    ("lesson", "merged"),
    [
        pytest.param("Do it.", "Do it.\nWhy: Haste.\nBad:\n```\na()\n```", id="it lacks both"),
        pytest.param("Do it.\n```\nb\n```", "Do it.\n```\nb\n```\nWhy: Haste.", id="it has an example"),
        pytest.param("Do it.\nWhy: Age.\n```\nb\n```", None, id="it has both"),
    ],
)
def test_a_report_adds_only_what_a_lesson_lacks(lesson, merged):
    assert Report(why="Haste.", bad="a()").merge_into(lesson, reword=False) == merged
