import json
import time

import numpy as np
import onnxruntime
import pytest
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from support.repo import DATA
from tacitlint.memory.encoders import Embedder
from tacitlint.memory.note import Note

RECALL = json.loads((DATA / "recall.json").read_text())


@pytest.fixture
def filled(with_model):
    with_model.write({f"../in/{note['name']}.md": Note(**note).render() for note in RECALL["memories"]})
    with_model.cli("memory", "import", "../in")
    return with_model


def model_folder(repo):
    return json.loads(next(repo.home.rglob("models.jsonl")).read_text())["folder"]


def test_the_forward_pass_equals_the_published_onnx_model(with_model, hub):
    revision = "751bff37182d3f1213fa05d7196b954e230abad9"
    published = hf_hub_download(
        "Xenova/all-MiniLM-L6-v2", "onnx/model.onnx", revision=revision, cache_dir=hub["HF_HUB_CACHE"]
    )
    folder, text = model_folder(with_model), "A retried POST charged a customer twice."
    ids = np.array([Tokenizer.from_file(f"{folder}/tokenizer.json").compile().encode(text, padding=None).ids])
    inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
    theirs = onnxruntime.InferenceSession(published).run(None, inputs)[0][0].mean(0)
    assert np.abs(theirs - Embedder(folder).embed(text)).max() < 1e-5


def test_a_paraphrase_is_found_with_every_option_and_after_compaction(filled, hub):
    query = "worker hangs indefinitely when the upstream never responds"
    assert "--reranker" in filled.cli("recall", query, "--rerank", code=2).stderr
    filled.cli("memory", "setup", "--reranker", **hub)
    plain, *others = (
        filled.json("recall", query, *options)["results"] for options in ([], ["--mmr"], ["--rerank"])
    )
    assert all("http-timeout" in [own["name"] for own in results] for results in (plain, *others))
    assert plain[0]["score"] == pytest.approx(0.8 * plain[0]["cosine"] + 0.2 * plain[0]["bm25"])
    done = filled.json("memory", "compact")
    assert done["bytes_after"] < done["bytes_before"]
    assert filled.json("recall", query)["results"][0]["cosine"] == pytest.approx(plain[0]["cosine"], abs=0.01)
    status = filled.json("memory", "status")
    assert (status["dimensions"], status["vectors"], sum(status["notes"].values())) == (384, "int8", 60)


def test_a_changed_model_is_embedded_anew_and_a_lost_one_is_named(with_model):
    with_model.cli("remember", "Cats purr")
    with_model.cli("memory", "compact")
    (link := with_model.home / "model").symlink_to(model_folder(with_model))
    with_model.cli("memory", "setup", link)
    assert with_model.json("memory", "status")["vectors"] == "float"
    link.unlink()
    assert "does not load" in with_model.json("recall", "cats")["notice"]


def test_near_duplicates_are_merged_only_on_request(with_model):
    for name, text in (
        ("one", "The API allows 50 requests a minute"),
        ("two", "The API allows 50 requests per minute"),
    ):
        with_model.cli("remember", text, "--name", name)
    assert sorted(with_model.json("memory", "compact")["duplicates"][0]["names"]) == ["one", "two"]
    assert with_model.json("memory", "compact", "--merge", "one", "two")["archived"] == ["two"]
    assert "per minute" in with_model.cli("memory", "show", "one").stdout


def test_classify_and_capture_shortlist_by_meaning(with_model):
    with_model.write(
        {"papercuts/a.md": "- Never log credentials. [hits: 1, id: logs]\n- Paginate big lists.\n"}
    )
    first, second = with_model.json("classify", "This prints the user's password")["results"]
    assert first["name"] == "logs" and first["cosine"] > second["cosine"]
    assert first["probability"] + second["probability"] == pytest.approx(1)
    assert with_model.json("capture", "Passwords stay out of the output.")["nearest"][0] == "logs"


def test_a_backlog_is_embedded_in_the_background(with_model):
    path = with_model.json("remember", "First")["path"]
    with_model.write({path.replace("first", f"n{n}"): f"Fact {n}" for n in range(20)})
    assert "BM25 alone" in with_model.hook("SessionStart").context
    for _ in range(300):
        if not with_model.json("memory", "status")["to_embed"]:
            break
        time.sleep(0.1)
    assert "BM25" not in with_model.hook("SessionStart", session_id="two").context


def test_without_the_extra_recall_still_works(with_model, wheel_scripts):
    with_model.cli("remember", "Cats purr")
    shown = with_model.run(wheel_scripts / "tacitlint", "recall", "cats").stdout
    assert "cats-purr" in shown and "`memory` extra" in shown
    assert "`memory` extra" in with_model.run(wheel_scripts / "tacitlint", "mcp", code=2).stderr
