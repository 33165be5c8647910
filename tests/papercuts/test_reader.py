import json

import pytest

from support.repo import DATA
from tacitlint.papercuts.reader import find_lessons

EXPECTED = json.loads((DATA / "lesson-files/expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_each_shape_of_lessons_file(bare_repo, name):
    texts = [
        own["text"] for own in bare_repo.json("list", "--from", DATA / "lesson-files" / name)["papercuts"]
    ]
    assert len(texts) == EXPECTED[name]["count"]
    assert all(phrase in text for phrase, text in zip(EXPECTED[name]["phrases"], texts, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "- No `x`. [hits: 3, last: 2026-09]\n",
        "\ufeff* No `x`. [Hits:3, Last:2026-09-14]  \r\n",
        "•\tNo `x`. ［hits：３，last：2026/9］\n",
        "1) No `x`.\n\t[hits: 3; last: 2026-09]",
        "---\npaths: *.py\n---\n# Title\n\n+ No `x`. [hits: 3 last: 2026-09]\n",
        "## No `x`. [hits: 3, last: 2026-09]\n",
    ],
)
def test_a_marker_as_people_type_it(text):
    (lesson,) = find_lessons(text)
    assert (lesson.text, lesson.marker.hits, lesson.marker.last) == ("No `x`.", 3, "2026-09")


def test_a_marker_in_code_is_text():
    (lesson,) = find_lessons("- Write `[hits: 5]`\n  ```\n  a [hits: 9]\n  ```\n")
    assert lesson.marker.hits == 1 and "[hits: 9]" in lesson.text


def test_list_reads_both_folders(bare_repo):
    bare_repo.write(
        {"papercuts/a.md": "- Name things well.\n", ".claude/papercuts/b.md": "- 不要猜。 [hits: 2]\n"}
    )
    first, second = bare_repo.json("list")["papercuts"]
    assert (first["hits"], first["file"], first["state"]) == (2, ".claude/papercuts/b.md", "open")
    assert first["id"].isascii() and second["id"] == "name-things-well"


@pytest.mark.parametrize(
    ("marker", "said"), [("[hits: many]", "whole number"), ("[hits: 1, id: ../x]", "the id")]
)
def test_a_bad_marker_names_its_line(repo, marker, said):
    repo.write({"papercuts/a.md": f"- Fine.\n- Not fine. {marker}\n"})
    error = repo.cli("list", code=2).stderr
    assert "papercuts/a.md: line 2" in error and said in error
