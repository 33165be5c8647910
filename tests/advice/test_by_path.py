"""The lessons that a file brings."""

import re

import pytest

from support.repo import NO_PRINT


def lesson(scope, text, hits=1):
    return f"- {text} [hits: {hits}]\n  Scope: {scope}\n"


def many(count):
    return "".join(lesson("src/**", f"Mind rule {number}.") for number in range(count))


def read(repo, name):
    return repo.tool("Read", {"file_path": str(repo.root / name)}).context


def first_words(context):
    return re.findall(r"(?m)^- (\w+)", context)


def test_a_lesson_in_the_backlog_comes_with_its_body_and_name(repo):
    text = "## Lesson — Lock order\n\n**Tags:** sql\n**Scope:** db/**, !db/old/**\n\nTake rows by id.\n"
    repo.write({"papercuts/backlog/a.md": text})
    assert read(repo, "db/old/a.sql") == ""
    assert read(repo, "db/a.sql") == (
        "tacitlint: Lessons that apply to db/a.sql:\n- Lock order. Take rows by id. (lock-order-take-rows, 1×)"
    )


def test_an_imported_lesson_keeps_its_scope(repo):
    repo.write({"../in/a.md": "## Lock order\n\n**Tags:** sql\n**Scope:** db/**\n\nTake rows by id.\n"})
    repo.cli("import", "../in")
    assert read(repo, "a.sql") == ""
    assert "Take rows by id." in read(repo, "db/a.sql")


def test_the_narrowest_scope_comes_first(repo):
    lessons = [
        lesson("**/*.ts", "Any.", hits=5),
        lesson("src/**, lib/deep/er/**", "Source."),
        lesson("src/api/**/*.ts", "Folder."),
        lesson("**/user.ts", "File."),
    ]
    repo.write({"papercuts/a.md": "".join(lessons)})
    assert first_words(read(repo, "src/api/user.ts")) == ["File", "Folder", "Source", "Any"]


def test_within_a_scope_a_lesson_that_names_the_file_comes_first(repo):
    repo.write({"papercuts/a.md": many(12) + lesson("src/**", "Round each invoice once.")})
    assert first_words(read(repo, "src/invoice.md"))[0] == "Round"


def test_within_a_scope_a_lesson_near_the_prompt_comes_first(repo):
    repo.write({"papercuts/a.md": many(12) + lesson("src/**", "Round each invoice once.")})
    prompt = "The invoice page loads slowly on phones, tablets and older laptops in the Berlin office"
    assert "Round" not in repo.hook("UserPromptSubmit", prompt=prompt).context
    assert first_words(read(repo, "src/a.md"))[0] == "Round"


def test_a_crowded_scope_brings_one_list_at_a_read_and_another_at_an_edit(repo):
    repo.write({"papercuts/a.md": many(40)})
    at_read = read(repo, "src/a.md")
    assert "32 more cover this file" in at_read
    assert read(repo, "src/b.md") == ""
    at_edit = repo.try_write("src/a.md", "").context
    assert len(set(re.findall(r"rule \d+", at_read + at_edit))) == 16
    assert repo.try_write("src/b.md", "").context == ""


def test_a_lesson_captured_later_for_the_same_files_still_comes(repo):
    repo.write({"papercuts/a.md": many(1)})
    read(repo, "src/a.md")
    repo.write({"papercuts/b.md": lesson("src/**", "Later.")})
    assert first_words(read(repo, "src/a.md")) == ["Later"]


def test_a_lesson_keeps_the_ban_that_stands_above_it(repo):
    repo.write({"papercuts/a.md": "Never:\n- use tabs\n"})
    assert "- Never use tabs" in read(repo, "a.py")


def test_a_lesson_whose_check_exists_is_not_advice(repo):
    repo.write({"papercuts/a.md": "- Log, do not print. [hits: 2, id: no-print]\n"})
    repo.add_check("no-print", NO_PRINT)
    assert read(repo, "a.py") == ""


def test_among_very_many_only_lessons_with_several_hits_make_the_checklist(repo):
    single = "".join(f"- Mind rule {number}.\n" for number in range(70))
    repo.write({"papercuts/a.md": f"{single}- Recurring. [hits: 2]\n"})
    assert first_words(read(repo, "a.py")) == ["Recurring"]


@pytest.mark.parametrize("folder", ["papercuts", "papercuts/backlog"])
def test_a_glob_that_is_not_valid_is_named_and_the_other_lessons_come(repo, folder):
    repo.write({f"{folder}/bad.md": "---\npaths: ['#']\n---\n- Odd.\n", "papercuts/a.md": many(1)})
    context = read(repo, "src/a.md")
    assert f"{folder}/bad.md: '#' is not a valid glob" in context
    assert "Mind rule 0." in context
