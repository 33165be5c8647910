import json

import pytest

from support.repo import DATA

LESSON_FILES = DATA / "lesson-files"
EXPECTED = json.loads((LESSON_FILES / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_each_shape_of_lessons_file(bare_repo, name):
    papercuts = bare_repo.json("list", "--from", LESSON_FILES / name)["papercuts"]
    assert len(papercuts) == EXPECTED[name]["count"]
    for phrase, papercut in zip(EXPECTED[name]["phrases"], papercuts, strict=True):
        assert phrase in papercut["text"]


def test_the_table_has_the_most_hit_first(repo):
    repo.write({"papercuts/a.md": "- Name things well.\n- Read the error. [hits: 12, id: read, advice]\n"})
    assert repo.cli("list").stdout.splitlines() == [
        " 12  advice     read              Read the error.",
        "  1  open       name-things-well  Name things well.",
        "2 lessons.",
    ]


def test_a_lesson_as_json(repo):
    repo.write({"papercuts/a.md": "---\npaths: src/**\n---\n- Name things well.\n"})
    assert repo.json("list")["papercuts"] == [
        {
            "id": "name-things-well",
            "text": "Name things well.",
            "hits": 1,
            "state": "open",
            "file": "papercuts/a.md",
            "paths": ["src/**"],
            "line": 4,
        }
    ]


def test_both_folders_are_read(bare_repo):
    bare_repo.write(
        {"papercuts/a.md": "- Name things well.\n", ".claude/papercuts/b.md": "- 不要猜。 [hits: 2]\n"}
    )
    rows = [(row["file"], row["hits"], row["state"]) for row in bare_repo.json("list")["papercuts"]]
    assert rows == [(".claude/papercuts/b.md", 2, "open"), ("papercuts/a.md", 1, "open")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        pytest.param("- Fine.\n- No. [hits: many]\n", "line 2: `hits` must be a whole number", id="hits"),
        pytest.param("- Fine.\n- No. [hits: 1, id: ../x]\n", "line 2: the id '../x'", id="id"),
        pytest.param("- Fine.\n<<<<<<< ours\n", "line 2: an unresolved merge conflict", id="conflict"),
        pytest.param("- Fine.\n".encode("utf-16"), "line 1: the file has NUL bytes", id="UTF-16"),
        pytest.param("---\npaths: {a: b}\n---\n", "`paths` in its front matter must be a list", id="paths"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(repo, text, message):
    repo.write({"papercuts/a.md": text})
    assert f"papercuts/a.md: {message}" in repo.cli("list", code=2).stderr


def test_a_missing_file_is_an_error(repo):
    assert repo.cli("list", "--from", "no.md", code=2).stderr == "error: no.md does not exist.\n"
