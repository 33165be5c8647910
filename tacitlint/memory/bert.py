"""The forward pass of a BERT encoder, in numpy.

It is written out here because PyTorch is the only maintained runtime that reads the multilingual model as
it is published.

A "state" is what one layer passes to the next: a matrix with one vector for each token.
"""

import json
import math
import os
from collections.abc import Sequence
from typing import Any

# Our matrices are so small that several threads are slower than one. numpy reads this when it is imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

Array = np.ndarray[Any, Any]

_WORD_EMBEDDINGS = "embeddings.word_embeddings.weight"
_LENGTH_FIELD_BYTES = 8  # a safetensors file starts with the length of its JSON header
_MAX_HEADER_BYTES = 2**24  # a damaged file may claim any length


class _Weights:
    """The float32 tensors of a safetensors file, by name. They are mapped into memory and never copied."""

    def __init__(self, path: str) -> None:
        self._path = path
        with open(path, "rb") as file:
            header_length = int.from_bytes(file.read(_LENGTH_FIELD_BYTES), "little")
            header = json.loads(file.read(min(header_length, _MAX_HEADER_BYTES)))
        data_start = _LENGTH_FIELD_BYTES + header_length
        data = np.asarray(np.memmap(path, dtype=np.uint8, mode="r", offset=data_start))

        self._tensors: dict[str, Array] = {}
        self._file_offsets: dict[str, int] = {}
        for stored_name, entry in header.items():
            if entry.get("dtype") != "F32":  # also skips the entry `__metadata__`, which is not a tensor
                continue
            name = stored_name.removeprefix("bert.")  # a model with a classifier has this prefix
            start, end = entry["data_offsets"]
            self._tensors[name] = data[start:end].view(np.float32).reshape(entry["shape"])
            self._file_offsets[name] = data_start + start

    def __contains__(self, name: str) -> bool:
        return name in self._tensors

    def __getitem__(self, name: str) -> Array:
        return self._tensors[name]

    def read_rows(self, name: str, row_numbers: Sequence[int]) -> Array:
        """Return some rows of a matrix, read from the file and not through the memory map.

        This is for the word embeddings, which are most of the model. With the map, every page that is touched
        would stay in memory.
        """
        bytes_per_row = self._tensors[name].strides[0]
        rows = []
        with open(self._path, "rb", buffering=0) as file:
            for row_number in row_numbers:
                file.seek(self._file_offsets[name] + row_number * bytes_per_row)
                rows.append(file.read(bytes_per_row))
        return np.frombuffer(b"".join(rows), np.float32).reshape(len(row_numbers), -1)


class Bert:
    """A BERT model, from a folder in Hugging Face's format."""

    def __init__(self, folder: str) -> None:
        with open(os.path.join(folder, "config.json"), encoding="utf-8") as file:
            config = json.load(file)
        self._weights = _Weights(os.path.join(folder, "model.safetensors"))
        if config["model_type"] != "bert" or config["hidden_act"] != "gelu":
            raise ValueError("it is not a BERT model")
        if _WORD_EMBEDDINGS not in self._weights:  # `_Weights` leaves out tensors of any other type
            raise ValueError("its weights are not float32")
        self.hidden_size: int = config["hidden_size"]
        self._layer_count: int = config["num_hidden_layers"]
        self._head_count: int = config["num_attention_heads"]
        self._layer_norm_epsilon: float = config["layer_norm_eps"]

    def encode(self, token_ids: Sequence[int], segment_ids: Sequence[int]) -> Array:
        """Return one vector for each token. A token's segment is 0, or 1 in the second text of a pair."""
        state = self._embed(token_ids, segment_ids)
        for number in range(self._layer_count):
            state = self._apply_layer(state, f"encoder.layer.{number}")
        return state

    def classify(self, token_ids: Sequence[int], segment_ids: Sequence[int]) -> float:
        """Return the probability that a cross-encoder's classifier gives to a pair of texts."""
        first_token = self.encode(token_ids, segment_ids)[0]  # [CLS], whose vector stands for the whole input
        pooled = np.tanh(self._dense(first_token, "pooler.dense"))
        logit = self._dense(pooled, "classifier")[0]
        return float(1 / (1 + np.exp(-logit)))  # the sigmoid

    def _embed(self, token_ids: Sequence[int], segment_ids: Sequence[int]) -> Array:
        """Return the input of the first layer: a vector for each token, in the shape (tokens, hidden size)."""
        words = self._weights.read_rows(_WORD_EMBEDDINGS, token_ids)
        positions = self._weights["embeddings.position_embeddings.weight"][: len(token_ids)]
        segments = self._weights["embeddings.token_type_embeddings.weight"][list(segment_ids)]
        return self._layer_norm(words + positions + segments, "embeddings")

    def _apply_layer(self, state: Array, layer: str) -> Array:
        """Return the state after one transformer layer: self-attention, then the feed-forward network."""
        attention = self._dense(self._self_attention(state, layer), f"{layer}.attention.output.dense")
        state = self._layer_norm(state + attention, f"{layer}.attention.output")
        intermediate = _gelu(self._dense(state, f"{layer}.intermediate.dense"))
        output = self._dense(intermediate, f"{layer}.output.dense")
        return self._layer_norm(state + output, f"{layer}.output")

    def _self_attention(self, state: Array, layer: str) -> Array:
        """Return scaled dot-product attention over several heads, in the shape of `state`."""
        query = self._split_heads(self._dense(state, f"{layer}.attention.self.query"))
        key = self._split_heads(self._dense(state, f"{layer}.attention.self.key"))
        value = self._split_heads(self._dense(state, f"{layer}.attention.self.value"))
        head_size = query.shape[-1]
        scores = query @ key.transpose(0, 2, 1) / math.sqrt(head_size)  # (heads, tokens, tokens)
        by_head: Array = _softmax(scores) @ value  # (heads, tokens, head size)
        return by_head.transpose(1, 0, 2).reshape(state.shape)  # the reverse of `_split_heads`

    def _split_heads(self, state: Array) -> Array:
        """Reshape (tokens, hidden size) to (heads, tokens, head size)."""
        return state.reshape(len(state), self._head_count, -1).transpose(1, 0, 2)

    def _dense(self, state: Array, name: str) -> Array:
        """Apply the linear layer whose tensors are called `name`.weight and `name`.bias."""
        output: Array = state @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
        return output

    def _layer_norm(self, state: Array, name: str) -> Array:
        """Normalize each token's vector, then scale and shift it by the tensors of `name`.LayerNorm."""
        centred = state - state.mean(axis=-1, keepdims=True)
        variance = (centred * centred).mean(axis=-1, keepdims=True)
        normalized = centred / np.sqrt(variance + self._layer_norm_epsilon)
        scale = self._weights[f"{name}.LayerNorm.weight"]
        bias = self._weights[f"{name}.LayerNorm.bias"]
        output: Array = normalized * scale + bias
        return output


def _softmax(scores: Array) -> Array:
    # Subtracting the maximum does not change the result, and keeps `exp` from overflowing.
    exponentials = np.exp(scores - scores.max(axis=-1, keepdims=True))
    probabilities: Array = exponentials / exponentials.sum(axis=-1, keepdims=True)
    return probabilities


def _gelu(x: Array) -> Array:
    """Return the GELU activation, x / 2 * (1 + erf(x / sqrt(2))).

    numpy has no erf, so this uses the equivalent form max(x, 0) - |x| / 2 * erfc(|x| / sqrt(2)), where
    erfc = 1 - erf is approximated to within 1.5e-7.
    """
    magnitude = np.abs(x)
    # Formula 7.1.26 of Abramowitz and Stegun, with its constants: erfc(z) = series(t) * exp(-z * z), where
    # t = 1 / (1 + 0.3275911 * z). Here z is |x| / sqrt(2).
    t = 1 / (1 + 0.3275911 / math.sqrt(2) * magnitude)
    series = t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))))
    erfc = series * np.exp(-0.5 * x * x)
    activation: Array = np.maximum(x, 0) - 0.5 * magnitude * erfc
    return activation
