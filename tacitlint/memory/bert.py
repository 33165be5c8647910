"""A BERT encoder in numpy. No maintained runtime short of PyTorch reads the multilingual model as published."""

import json
import math
import os
from collections.abc import Sequence
from typing import Any

# Matrices this small are slower on several threads. It must be said before numpy is loaded.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

Array = Any
_WORDS = "embeddings.word_embeddings.weight"


class Bert:
    def __init__(self, folder: str) -> None:
        with open(os.path.join(folder, "config.json"), encoding="utf-8") as file:
            self.config = json.load(file)
        self._file = os.path.join(folder, "model.safetensors")
        with open(self._file, "rb") as weights:
            start = 8 + int.from_bytes(weights.read(8), "little")
            header = json.loads(weights.read(min(start - 8, 2**24)))
        data = np.asarray(np.memmap(self._file, np.uint8, "r", start))
        tensors = {
            name.removeprefix("bert."): own for name, own in header.items() if own.get("dtype") == "F32"
        }
        self._weights = {
            name: data[slice(*own["data_offsets"])].view(np.float32).reshape(own["shape"])
            for name, own in tensors.items()
        }
        self._words_at = start + tensors[_WORDS]["data_offsets"][0]
        if (self.config["model_type"], self.config["hidden_act"]) != ("bert", "gelu"):
            raise ValueError("it is not a BERT model")

    def encode(self, tokens: Sequence[int], segments: Sequence[int]) -> Array:
        """One vector for each token."""
        state = (
            self._word_vectors(tokens) + self._weights["embeddings.position_embeddings.weight"][: len(tokens)]
        )
        state = self._norm(
            state + self._weights["embeddings.token_type_embeddings.weight"][segments], "embeddings"
        )
        for layer in (f"encoder.layer.{number}" for number in range(self.config["num_hidden_layers"])):
            attended = self._dense(self._attend(state, layer), f"{layer}.attention.output.dense")
            state = self._norm(state + attended, f"{layer}.attention.output")
            wide = _gelu(self._dense(state, f"{layer}.intermediate.dense"))
            state = self._norm(state + self._dense(wide, f"{layer}.output.dense"), f"{layer}.output")
        return state

    def classify(self, tokens: Sequence[int], segments: Sequence[int]) -> float:
        """The probability that a cross-encoder's head gives."""
        pooled = np.tanh(self._dense(self.encode(tokens, segments)[0], "pooler.dense"))
        return float(1 / (1 + np.exp(-self._dense(pooled, "classifier")[0])))

    def _dense(self, state: Array, name: str) -> Array:
        return state @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _word_vectors(self, tokens: Sequence[int]) -> Array:
        """Read, not mapped: the table is most of the model, and mapped pages would stay in memory."""
        size, rows = self.config["hidden_size"] * 4, []
        with open(self._file, "rb", buffering=0) as file:
            for token in tokens:
                file.seek(self._words_at + token * size)
                rows.append(file.read(size))
        return np.frombuffer(b"".join(rows), np.float32).reshape(len(tokens), -1)

    def _attend(self, state: Array, layer: str) -> Array:
        shape = (len(state), self.config["num_attention_heads"], -1)
        query, key, value = (
            self._dense(state, f"{layer}.attention.self.{part}").reshape(shape).transpose(1, 0, 2)
            for part in ("query", "key", "value")
        )
        scores = query @ key.transpose(0, 2, 1) / math.sqrt(query.shape[-1])
        weights = np.exp(scores - scores.max(-1, keepdims=True))
        return (weights / weights.sum(-1, keepdims=True) @ value).transpose(1, 0, 2).reshape(state.shape)

    def _norm(self, state: Array, name: str) -> Array:
        centred = state - state.mean(-1, keepdims=True)
        scaled = centred / np.sqrt(
            (centred * centred).mean(-1, keepdims=True) + self.config["layer_norm_eps"]
        )
        return scaled * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]


def _gelu(x: Array) -> Array:
    """numpy has no erf. This is Abramowitz and Stegun's 7.1.26, good to 1.5e-7."""
    size = np.abs(x)
    t = 1 / (1 + 0.3275911 / math.sqrt(2) * size)
    series = t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))))
    return np.maximum(x, 0) - 0.5 * size * series * np.exp(-0.5 * x * x)
