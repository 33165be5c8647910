"""Compaction, with a real embedder."""

import pytest


def test_compaction_shrinks_the_index_and_keeps_the_cosines(with_model):
    with_model.cli("remember", "Cats purr")
    (before,) = with_model.json("recall", "kittens")["results"]
    compaction = with_model.json("memory", "compact")
    (after,) = with_model.json("recall", "kittens")["results"]
    assert compaction["bytes_after"] < compaction["bytes_before"]
    assert after["cosine"] == pytest.approx(before["cosine"], abs=0.01)


def test_after_compaction_new_vectors_are_int8_too(with_model):
    with_model.cli("memory", "compact")
    with_model.cli("remember", "Cats purr")
    with_model.cli("memory", "compact")
    assert with_model.cli("memory", "status").stdout == (
        "Embedder: sentence-transformers/all-MiniLM-L6-v2.\n"
        "Vectors: 384 dimensions, int8, 0 to embed.\n"
        "Notes: 1 project.\n"
    )


def test_near_duplicates_are_listed_and_merged_only_on_request(with_model):
    with_model.cli("remember", "The API allows 50 requests a minute", "--name", "one")
    with_model.cli("remember", "The API allows 50 requests per minute", "--name", "two")
    with_model.cli("remember", "Cats purr")

    listed = with_model.json("memory", "compact")
    assert [sorted(pair["names"]) for pair in listed["duplicates"]] == [["one", "two"]]
    assert listed["archived"] == []

    merged = with_model.json("memory", "compact", "--merge", "one", "two")
    assert merged["duplicates"] == []
    assert merged["archived"] == ["two"]
