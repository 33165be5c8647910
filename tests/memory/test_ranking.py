"""Ranking with a real embedder and reranker, over the notes in `recall.json`."""

import json

import pytest

from support.repo import DATA, Repo
from tacitlint.memory.note import Note

PARAPHRASE = "worker hangs indefinitely when the upstream never responds"


@pytest.fixture(scope="module")
def searchable(tmp_path_factory, system, hub):
    """A project with both models and 60 notes. The tests share it, and must only search it."""
    folder = tmp_path_factory.mktemp("ranking")
    repo = Repo(folder / "project", folder / "home", system)
    notes = json.loads((DATA / "recall.json").read_text())["memories"]
    repo.write({f"../in/{note['name']}.md": Note(**note).render() for note in notes})
    repo.cli("memory", "import", "../in")
    repo.cli("memory", "setup", "all-MiniLM-L6-v2", **hub)
    repo.cli("memory", "setup", "--reranker", **hub)
    return repo


@pytest.mark.parametrize("options", [[], ["--mmr"], ["--rerank"]], ids=["plain", "mmr", "rerank"])
def test_a_paraphrase_is_found(searchable, options):
    results = searchable.json("recall", PARAPHRASE, *options)["results"]
    assert "http-timeout" in [result["name"] for result in results]


def test_the_score_weighs_cosine_and_bm25(searchable):
    best = searchable.json("recall", PARAPHRASE)["results"][0]
    assert best["score"] == pytest.approx(0.8 * best["cosine"] + 0.2 * best["bm25"])


def test_mmr_passes_over_a_copy_of_the_best_match(with_model):
    with_model.write(
        {
            "../in/purr.md": "Cats purr when they are content",
            "../in/copy.md": "Cats purr when they are content",
            "../in/knead.md": "Cats knead blankets with their paws",
        }
    )
    with_model.cli("memory", "import", "../in")
    plain = with_model.json("recall", "cats", "--limit", 2)["results"]
    diverse = with_model.json("recall", "cats", "--limit", 2, "--mmr")["results"]
    assert sorted(result["name"] for result in plain) == ["copy", "purr"]
    assert diverse[1]["name"] == "knead"


def test_mining_joins_feedback_notes_that_are_alike_only_in_meaning(with_model):
    with_model.cli("remember", "Never write passwords to the logs", "--type", "feedback")
    with_model.cli("remember", "Do not log a user's login credentials", "--type", "feedback")
    (candidate,) = with_model.json("mine")["candidates"]
    assert candidate["hits"] == 2
