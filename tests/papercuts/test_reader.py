import pytest

from tacitlint.papercuts.reader import find_lessons


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("- No `x`. [hits: 3, last: 2026-09]\n", id="plain"),
        pytest.param("\ufeff* No `x`. [Hits:3, Last:2026-09-14]  \r\n", id="from Windows"),
        pytest.param("•\tNo `x`. ［hits：３，last：2026/9］\n", id="full width"),
        pytest.param("1) No `x`.\n\t[hits: 3; last: 2026-09]", id="on the next line"),
        pytest.param("---\npaths: *.py\n---\n# Title\n\n+ No `x`. [hits: 3 last: 2026-09]\n", id="no comma"),
        pytest.param("## No `x`. [hits: 3, last: 2026-09]\n", id="on a heading"),
        pytest.param("No `x`. [hits: 3, last: 2026-09]\n---\n", id="above a rule"),
    ],
)
def test_a_marker_as_people_type_it(text):
    (lesson,) = find_lessons(text)
    assert (lesson.text, lesson.marker.hits, lesson.marker.last_hit_month) == ("No `x`.", 3, "2026-09")


def test_a_marker_in_code_is_text():
    (lesson,) = find_lessons("- Write `[hits: 5]`\n  ```\n  a [hits: 9]\n  ```\n")
    assert lesson.marker.hits == 1
    assert "[hits: 9]" in lesson.text


@pytest.mark.parametrize(
    ("text", "lessons"),
    [
        pytest.param(
            "Mistake: A.\n\nRule: B.\n\nMistake: C.\n\nRule: D.\n",
            ["Mistake: A.\n\nRule: B.", "Mistake: C.\n\nRule: D."],
            id="stories with their rules",
        ),
        pytest.param("Mistake: A.\n\nRule: B.\n", ["Mistake: A.\n\nRule: B."], id="fields without a heading"),
        pytest.param("## A\nB.\n### Why\nC.\n", ["A\nB.\nWhy:\nC."], id="a heading as a field"),
        pytest.param("## Git\n### Rules\n- A.\n- B.\n", ["A.", "B."], id="a list of rules under a topic"),
        pytest.param("## 2026-01-02\nA.\n- B.\n", ["2026-01-02\nA.\n- B."], id="an entry with details"),
        pytest.param("## Git\nA.\n- B.\n", ["A.", "B."], id="prose and a list under a topic"),
        pytest.param("A. [hits: 2]\nB. [hits: 3]\n", ["A.", "B."], id="a marker on each line"),
        pytest.param("- A.\n  - B.\n", ["A.\n- B."], id="an item with details"),
        pytest.param("- A. [hits: 2]\n  - B. [hits: 3]\n", ["A.", "B."], id="nested markers"),
        pytest.param("- Git\n  - A. [hits: 2]\n  - B. [hits: 3]\n", ["A.", "B."], id="an item as a topic"),
        pytest.param("- A.\n```\nb\n```\n", ["A.\n```\nb\n```"], id="a fence that is not indented"),
        pytest.param("# Lessons\nRead this first.\n\nUse `a`.\n", ["Use `a`."], id="an introduction"),
        pytest.param("## Template\n- A.\n## Git\n- B.\n", ["B."], id="a template"),
        pytest.param("## Template\n### Title\nA.\n### L1\nB.\n", ["L1\nB."], id="an entry under a template"),
        pytest.param("- (none yet)\n- TBD\n", [], id="placeholders"),
        pytest.param(
            "| Name | Port |\n|-|-|\n| a | 1 |\n| b | 2 [hits: 2] |\n",
            ["Name: b\nPort: 2"],
            id="a marker in a table of data",
        ),
    ],
)
def test_where_lessons_start_and_end(text, lessons):
    assert [lesson.text for lesson in find_lessons(text)] == lessons


def test_an_items_context_is_its_heading_and_lead_in():
    (lesson,) = find_lessons("## Git\nNever:\n- force-push\n")
    assert lesson.titles == ("Git", ("Never:",))


@pytest.mark.parametrize(
    ("text", "line"),
    [
        pytest.param("- Run `git\n  push` last.\n", 1, id="after a code span over two lines"),
        pytest.param("- A stray ` here.\n  More.\n", 0, id="with a stray backtick"),
        pytest.param("- ```\n  a\n  ```\n", 0, id="with only code"),
    ],
)
def test_the_line_for_a_new_marker(text, line):
    (lesson,) = find_lessons(text)
    assert lesson.marker_line == line
