import pytest

from tacitlint.papercuts import fields
from tacitlint.papercuts.papercut import LessonFile, read_files


def only_lesson(text):
    (papercut,) = read_files([LessonFile("a.md", text)])
    return papercut


@pytest.mark.parametrize(
    ("value", "paths"),
    [
        ("src/**/*.{ts,tsx}, README.md", ["src/**/*.{ts,tsx}", "README.md"]),
        ("!**/*.test.*, **/*.ts", ["**/*.ts", "!**/*.test.*"]),
        ("`db/` and `web/api`.", ["db/", "web/api"]),
        ("\n- src/a/**\n- Makefile", ["src/a/**", "Makefile"]),
        ("src/**,\n  lib/**", ["src/**", "lib/**"]),
        ("**/*, !vendor/", ["!vendor/"]),
        ("`api/**` (handlers only)", ["api/**"]),
        ("app/(shop)/**", ["app/(shop)/**"]),
        ("cmd/**/*.go internal/**/*.go", ["cmd/**/*.go", "internal/**/*.go"]),
        ("db/**\n- Sort first.", ["db/**"]),
        ("db/**\n\nSort first. Scope: every query", ["db/**"]),
        ("global", []),
        ("CI/CD", []),
        ("Node.js", []),
        ("everything under src/ but tests", []),
    ],
)
def test_a_scope_of_globs_gives_the_paths_and_one_in_prose_does_not(value, paths):
    assert only_lesson(f"## Order\n\n**Tags:** a\n**Scope:** {value}\n\nLock rows by id.\n").paths == paths


def test_a_lesson_with_a_no_break_space_after_its_hashes_is_read():
    assert only_lesson("##\u00a0Order\n\nScope: db/**\n\nLock rows.\n").paths == ["db/**"]


def test_fields_may_share_a_line():
    assert only_lesson("## Order\n\n**Tags:** sql | **Scope:** db/**\n\nLock rows.\n").paths == ["db/**"]


def test_advice_keeps_the_prose_beside_a_fix():
    assert (
        fields.advice("Ack after the commit.\n\n**Fix:** Move the call.")
        == "Move the call. Ack after the commit."
    )


def test_front_matter_overrules_a_scope_field():
    assert only_lesson("---\npaths: db/**\n---\n- Lock rows.\n  Scope: src/**\n").paths == ["db/**"]


@pytest.mark.parametrize(
    ("text", "summary"),
    [
        pytest.param("Order\n**Tags:** a, b\n\nLock rows.", "Order. Lock rows.", id="after a blank line"),
        pytest.param("Order\nTags: a, b\nLock rows.", "Order. Lock rows.", id="on the next line"),
        pytest.param("Order\nTags:\n- a\n- b\n\nLock rows.", "Order. Lock rows.", id="tags in a list"),
        pytest.param(
            "Order\nTags: a\n- Lock rows.\n- Sort.", "Order. Lock rows. Sort.", id="prose in a list"
        ),
        pytest.param("Lesson — Lock,\nTags: a\n\nLock, then read.", "Lock, then read.", id="repeated title"),
        pytest.param("Lock rows.\nSource: a talk that\nwas long", "Lock rows.", id="wrapped source"),
    ],
)
def test_a_short_field_does_not_swallow_the_prose(text, summary):
    assert fields.summary(text) == summary


@pytest.mark.parametrize(
    ("lines", "pattern"),
    [
        (r"**Pattern:** \bexec\(", r"\bexec\("),
        ("Pattern: `parse($A) as $B`", "parse($A) as $B"),
        ("Pattern: old-model\nEngine: regex", "old-model"),
        ("Pattern: ['`]a.rule: b\nEngine: regex\nScope: `*.js`", "['`]a.rule: b"),
        ("Engine: ast-grep\nPattern:\n\n```yaml\nrule:\n  kind: x\n```", "rule:\n  kind: x"),
        (r"Pattern: I keep writing \d for digits", ""),
        ("Pattern: `with_retry(call)`", ""),
    ],
)
def test_a_pattern_is_told_from_an_account_of_a_habit(lines, pattern):
    assert fields.search_pattern(f"Title\n{lines}\n\nDo better.") == pattern


def test_a_file_that_is_one_lesson_keeps_its_later_headings():
    text = "## Lesson — Order\n\nTags: sql\n\n## Background\n\nTwo jobs deadlocked.\n\n## Steps\n\n- Sort.\n"
    assert "Two jobs deadlocked." in only_lesson(text).text
