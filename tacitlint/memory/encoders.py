"""The two kinds of model: an embedder turns a text into a vector, and a reranker scores a pair of texts.

This module needs the `memory` extra.
"""

import json
import os
from typing import NamedTuple

from tacitlint.core import files
from tacitlint.memory.bert import Bert

_MAX_CHARACTERS = 4000  # more than fits into any of these models, so the rest is not worth tokenizing
_DEFAULT_MAX_TOKENS = 256


class Embedder:
    """A sentence-transformers model."""

    def __init__(self, folder: str) -> None:
        self._bert = Bert(folder)
        self._tokenizer = _load_tokenizer(folder)
        self.dimensions = self._bert.hidden_size

    def embed(self, text: str) -> list[float]:
        """Return the text's vector, which is the mean of its tokens' vectors."""
        token_ids = self._tokenizer.encode(text[:_MAX_CHARACTERS])
        segment_ids = [0] * len(token_ids)  # only the second text of a pair has the segment 1
        token_vectors = self._bert.encode(token_ids, segment_ids)
        return list(token_vectors.mean(axis=0).tolist())


class Reranker:
    """A cross-encoder, which reads a query and a text together."""

    def __init__(self, folder: str) -> None:
        self._bert = Bert(folder)
        self._tokenizer = _HuggingFaceTokenizer(folder, _DEFAULT_MAX_TOKENS)

    def relevance(self, query: str, text: str) -> float:
        """Return how well the text answers the query, from 0 to 1."""
        pair = self._tokenizer.encode_pair(query[:_MAX_CHARACTERS], text[:_MAX_CHARACTERS])
        return self._bert.classify(pair.token_ids, pair.segment_ids)


class _EncodedPair(NamedTuple):
    token_ids: list[int]
    segment_ids: list[int]  # for each token, 0 in the first text and 1 in the second


class _HuggingFaceTokenizer:
    """The tokenizer in a model's `tokenizer.json`."""

    def __init__(self, folder: str, max_tokens: int) -> None:
        from tokenizers import Tokenizer, Truncation  # noqa: PLC0415 (heavy, and the default model needs none)

        self._tokenizer = Tokenizer.from_file(os.path.join(folder, "tokenizer.json")).compile()
        self._truncation = Truncation(max_tokens)

    def encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, padding=None, truncation=self._truncation).ids)

    def encode_pair(self, first: str, second: str) -> _EncodedPair:
        encoding = self._tokenizer.encode([first, second], padding=None, truncation=self._truncation)
        return _EncodedPair(token_ids=list(encoding.ids), segment_ids=list(encoding.type_ids))


class _SentencePieceTokenizer:
    """XLM-RoBERTa's tokenizer. A "piece" is SentencePiece's id for a token, which differs from the model's id."""

    _START_ID = 0
    _END_ID = 2
    _UNKNOWN_ID = 3
    _PIECE_OFFSET = 1  # the model's ids are shifted by this, to make room for its special tokens

    def __init__(self, model_file: str, max_tokens: int) -> None:
        from sentencepiece import SentencePieceProcessor  # noqa: PLC0415 (heavy, and other models need none)

        self._processor = SentencePieceProcessor(model_file=model_file)
        self._max_pieces = max_tokens - 2  # leaves room for the start token and the end token

    def encode(self, text: str) -> list[int]:
        pieces = self._processor.encode(text)[: self._max_pieces]
        return [self._START_ID, *map(self._token_id, pieces), self._END_ID]

    def _token_id(self, piece: int) -> int:
        if piece == self._processor.unk_id():
            return self._UNKNOWN_ID
        return piece + self._PIECE_OFFSET


def _load_tokenizer(folder: str) -> _SentencePieceTokenizer | _HuggingFaceTokenizer:
    """Return an embedder's tokenizer.

    SentencePiece is used if the model has a file for it. It gives the same ids as Hugging Face's tokenizer,
    in a third of the time and memory.
    """
    options = json.loads(files.read_text(os.path.join(folder, "sentence_bert_config.json")) or "{}")
    max_tokens = options.get("max_seq_length", _DEFAULT_MAX_TOKENS)
    sentencepiece_model = os.path.join(folder, "sentencepiece.bpe.model")
    if os.path.exists(sentencepiece_model):
        return _SentencePieceTokenizer(sentencepiece_model, max_tokens)
    return _HuggingFaceTokenizer(folder, max_tokens)
