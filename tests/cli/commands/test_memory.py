"""The output of the `memory` subcommands. What they do to notes is tested under tests/memory/."""

import re


def test_list_shows_the_notes_by_priority(repo):
    repo.cli("remember", "Cats purr")
    repo.cli("remember", "Likes tea", "--type", "user", "--global")
    assert repo.cli("memory", "list").stdout.splitlines() == [
        "user       global   likes-tea  Likes tea",
        "project    project  cats-purr  Cats purr",
        "2 notes.",
    ]


def test_show_suggests_a_similar_name(repo):
    repo.cli("remember", "Cats purr")
    stderr = repo.cli("memory", "show", "cat-purr", code=2).stderr
    assert stderr == "error: there is no note `cat-purr`. Did you mean `cats-purr`?\n"


def test_import_refuses_what_is_not_a_folder(repo):
    assert "missing is not a folder" in repo.cli("memory", "import", "missing", code=2).stderr


def test_status_without_a_model_or_notes(repo):
    assert repo.cli("memory", "status").stdout.splitlines() == [
        "BM25 alone: no model is set up. Run `tacitlint memory setup`.",
        "Notes: none.",
    ]


def test_compact_gives_the_option_that_merges_near_duplicates(with_model):
    with_model.write({"../in/one.md": "Cats purr", "../in/two.md": "Cats purr"})
    with_model.cli("memory", "import", "../in")
    first_line = with_model.cli("memory", "compact").stdout.splitlines()[0]
    assert re.fullmatch(r"near-duplicates \(1\.000\): --merge (one two|two one)", first_line)
