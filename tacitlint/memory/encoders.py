"""Text to vectors, and pairs of texts to relevance. This needs the `memory` extra."""

import json
import os
from collections.abc import Callable
from typing import Any

from tacitlint.core import files
from tacitlint.memory.bert import Bert

_MAX_CHARACTERS = 4000  # more than any model here reads


class Embedder:
    def __init__(self, folder: str) -> None:
        self._bert = Bert(folder)
        self.dimensions: int = self._bert.config["hidden_size"]
        options = json.loads(files.read_text(os.path.join(folder, "sentence_bert_config.json")) or "{}")
        self._tokens = _tokenizer(folder, options.get("max_seq_length", 256))

    def embed(self, text: str) -> list[float]:
        tokens = self._tokens(text[:_MAX_CHARACTERS])
        mean = self._bert.encode(tokens, [0] * len(tokens)).mean(0)
        return list(mean.tolist())


class Reranker:
    def __init__(self, folder: str) -> None:
        self._bert, self._encode = Bert(folder), _word_pieces(folder, 256)

    def relevance(self, query: str, text: str) -> float:
        pair = self._encode([query[:_MAX_CHARACTERS], text[:_MAX_CHARACTERS]])
        return self._bert.classify(pair.ids, pair.type_ids)


def _tokenizer(folder: str, limit: int) -> Callable[[str], list[int]]:
    """sentencepiece where the model has it: the same ids, in a third of the time and memory."""
    if os.path.exists(pieces := os.path.join(folder, "sentencepiece.bpe.model")):
        from sentencepiece import SentencePieceProcessor

        processor = SentencePieceProcessor(model_file=pieces)
        # XLM-R shifts the ids by one, and has 0 to start, 2 to end and 3 for the unknown.
        return lambda text: [0, *(own + 1 if own else 3 for own in processor.encode(text)[: limit - 2]), 2]
    encode = _word_pieces(folder, limit)
    return lambda text: list(encode(text).ids)


def _word_pieces(folder: str, limit: int) -> Callable[[str | list[str]], Any]:
    from tokenizers import Tokenizer, Truncation

    tokenizer = Tokenizer.from_file(os.path.join(folder, "tokenizer.json")).compile()
    return lambda text: tokenizer.encode(text, padding=None, truncation=Truncation(limit))
