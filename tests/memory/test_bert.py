"""The models that the forward pass refuses. Its results are tested in test_encoders.py."""

import json

import pytest


def safetensors_file(dtype):
    """Return a weights file with nothing but four bytes of word embeddings."""
    tensor = {"dtype": dtype, "shape": [1, 1], "data_offsets": [0, 4]}
    header = json.dumps({"embeddings.word_embeddings.weight": tensor}).encode()
    return len(header).to_bytes(8, "little") + header + bytes(4)


@pytest.mark.parametrize(
    ("model_type", "dtype", "reason"),
    [
        pytest.param("mpnet", "F32", "it is not a BERT model", id="another architecture"),
        pytest.param("bert", "F16", "its weights are not float32", id="half precision"),
    ],
)
def test_setup_says_why_a_model_is_not_supported(repo, model_type, dtype, reason):
    config = {"model_type": model_type, "hidden_act": "gelu"}
    repo.write({"model/config.json": json.dumps(config), "model/model.safetensors": safetensors_file(dtype)})
    assert f"does not load ({reason})" in repo.cli("memory", "setup", "model", code=2).stderr
