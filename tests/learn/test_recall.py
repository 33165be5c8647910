"""One search over notes, lessons and instincts."""

import os
from pathlib import Path

import pytest

INSTINCT_FILE = ".local/share/tacitlint/instincts/expire.md"
INSTINCT = "---\ntrigger: when caching\ndeprecated: {deprecated}\n---\n## Action\nExpire the cache.\n"


@pytest.fixture
def one_of_each(repo):
    """A note, a lesson and an instinct, all about a cache."""
    repo.cli("remember", "The cache is in Redis", "--name", "redis")
    repo.write(
        {
            "papercuts/a.md": "- Never cache errors. [hits: 1, id: errors]\n",
            repo.home / INSTINCT_FILE: INSTINCT.format(deprecated="false"),
        }
    )
    return repo


def test_notes_lessons_and_instincts_are_searched_together(one_of_each):
    results = one_of_each.json("recall", "cache")["results"]
    kinds_by_name = {result["name"]: result["kind"] for result in results}
    assert kinds_by_name == {"redis": "note", "errors": "papercut", "expire": "instinct"}


def test_the_search_can_be_limited_to_one_kind(one_of_each):
    results = one_of_each.json("recall", "cache", "--kind", "instinct")["results"]
    assert [result["name"] for result in results] == ["expire"]


def test_a_deprecated_instinct_is_not_found(repo):
    instinct = INSTINCT.format(deprecated="true")
    repo.write({repo.home / INSTINCT_FILE: instinct})
    assert repo.json("recall", "cache")["results"] == []


def test_a_recalled_note_does_not_expire(repo):
    for text in ("Cats purr", "Dogs bark"):
        os.utime(Path(repo.json("remember", text)["path"]), (0, 0))
    repo.cli("recall", "cats")
    assert repo.json("memory", "compact")["archived"] == ["dogs-bark"]
