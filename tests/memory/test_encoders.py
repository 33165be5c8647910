"""Our forward pass and tokenizing, compared with those that the models' publishers ship."""

import numpy as np
import onnxruntime
import pytest
from huggingface_hub import hf_hub_download, snapshot_download
from tokenizers import Tokenizer, Truncation

from tacitlint.memory import models
from tacitlint.memory.bert import Bert
from tacitlint.memory.encoders import Embedder

ENGLISH_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
ONNX_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
MULTILINGUAL_REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
MULTILINGUAL_MAX_TOKENS = 128


def download(hub, name, revision):
    """Return the folder of a model, with every tokenizer that it has."""
    files = ["config.json", "sentence_bert_config.json", "model.safetensors", "tokenizer.json", "*.model"]
    return snapshot_download(name, revision=revision, allow_patterns=files, cache_dir=hub["HF_HUB_CACHE"])


def test_the_forward_pass_equals_the_published_onnx_model(hub):
    folder = download(hub, models.ENGLISH, ENGLISH_REVISION)
    onnx_file = hf_hub_download(
        "Xenova/all-MiniLM-L6-v2", "onnx/model.onnx", revision=ONNX_REVISION, cache_dir=hub["HF_HUB_CACHE"]
    )
    text = "A retried POST charged a customer twice."
    tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json").compile()
    ids = np.array([tokenizer.encode(text, padding=None).ids])
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    (token_vectors,) = onnxruntime.InferenceSession(onnx_file).run(["last_hidden_state"], inputs)

    assert Embedder(folder).embed(text) == pytest.approx(token_vectors[0].mean(axis=0), abs=1e-5)


def test_the_default_model_reads_the_tokens_of_its_published_tokenizer(hub):
    folder = download(hub, models.MULTILINGUAL, MULTILINGUAL_REVISION)
    text = (
        "Größe 上传文件 𓀀 retried. " * 30
    )  # the hieroglyph is unknown to the model, and the text is too long
    tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json").compile()
    ids = list(tokenizer.encode(text, padding=None, truncation=Truncation(MULTILINGUAL_MAX_TOKENS)).ids)
    expected = Bert(folder).encode(ids, segment_ids=[0] * len(ids)).mean(axis=0)

    assert Embedder(folder).embed(text) == pytest.approx(expected, abs=1e-6)
