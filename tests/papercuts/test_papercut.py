import pytest

from tacitlint.papercuts.papercut import LessonFile, active_by_fewest_hits, read_files
from tacitlint.papercuts.state import State


def read(text):
    return read_files([LessonFile("a.md", text)])


def test_a_lesson_without_latin_words_gets_an_ascii_id():
    (papercut,) = read("- 不要猜。\n")
    assert papercut.id.startswith("lesson-")
    assert papercut.id.isascii()


def test_a_derived_id_gives_way_to_a_written_one():
    derived, written = read("- Ask early.\n- Something else. [hits: 1, id: ask-early]\n")
    assert written.id == "ask-early"
    assert derived.id.startswith("ask-early-")


def test_the_copies_that_a_merge_leaves_are_one_lesson():
    (papercut,) = read("- A. [hits: 3, id: a, promoted]\n- A. [hits: 2, id: a, advice]\n  Why: b.\n")
    assert (papercut.text, papercut.hits, papercut.state) == ("A.\nWhy: b.", 3, State.PROMOTED)


def test_equal_lines_without_an_id_are_two_lessons():
    assert len(read("- Ask early.\n- Ask early.\n")) == 2


@pytest.mark.parametrize(
    ("text", "in_context"),
    [
        pytest.param("**Never:**\n- use `a`\n", "Never use `a`", id="a ban"),
        pytest.param("## In tests\n- Use `a`.\n", "In tests: Use `a`.", id="a condition"),
        pytest.param("## `src/`\n- Use `a`.\n", "`src/`: Use `a`.", id="a folder"),
        pytest.param("## Style\n- Use `a`.\n", "Use `a`.", id="a mere topic"),
    ],
)
def test_the_text_in_its_context(text, in_context):
    (papercut,) = read(text)
    assert papercut.text_in_context == in_context


@pytest.mark.parametrize(
    ("header", "paths"),
    [
        pytest.param("paths: [a/**, b/**]", ["a/**", "b/**"], id="a list"),
        pytest.param('paths: ["**/*", "src/**"]', [], id="every file, and a folder"),
        pytest.param('paths: ["**", "!dist/**"]', ["!dist/**"], id="every file but a folder"),
        pytest.param("applyTo: a/**, *.{js,ts}", ["a/**", "*.{js,ts}"], id="commas and braces"),
        pytest.param('paths: ["**", "!a/**", "a/b/**"]', ["**", "!a/**", "a/b/**"], id="included again"),
        pytest.param("a: b\rpaths: *.py", ["*.py"], id="an unquoted glob after a lone CR"),
        pytest.param("description: a: b\nglobs: # none", [], id="only a comment, in invalid YAML"),
        pytest.param("paths: *.py # why", ["*.py"], id="an unquoted glob with a comment"),
        pytest.param("globs: '**/*'", [], id="every file"),
    ],
)
def test_the_front_matter_scopes_a_lesson(header, paths):
    (papercut,) = read(f"---\n{header}\n---\n- Ask early.\n")
    assert papercut.paths == paths


def test_a_lead_in_does_not_reach_past_a_paragraph():
    papercuts = read("Never:\n- use tabs\n\nThe rest is routine.\n\n- run the tests\n")
    assert [papercut.text_in_context for papercut in papercuts] == ["Never use tabs", "run the tests"]


def test_a_last_hit_that_is_not_a_date_sorts_as_the_oldest():
    papercuts = read(
        "- A. [hits: 2, last: unknown, id: hit-twice]\n"
        "- B. [hits: 1, last: 2026-09, id: recent]\n"
        "- C. [hits: 1, last: 2025-12, id: old]\n"
        "- D. [hits: 1, last: unknown, id: undated]\n"
    )
    ids = [papercut.id for papercut in active_by_fewest_hits(papercuts)]
    assert ids == ["undated", "old", "recent", "hit-twice"]


def test_a_lesson_with_copies_sorts_by_the_latest_month_of_any_copy():
    papercuts = read(
        "- A. [hits: 2, last: 2026-01, id: recent]\n"
        "- A. [hits: 2, last: 2026-09, id: recent]\n"
        "- B. [hits: 2, last: 2026-05, id: old]\n"
    )
    assert [papercut.id for papercut in active_by_fewest_hits(papercuts)] == ["old", "recent"]
