"""Which models are in use. Only `setup` ever downloads."""

from __future__ import annotations

import functools
import os
from typing import TYPE_CHECKING, Any, NamedTuple

from tacitlint.core import home, jsonl
from tacitlint.core.errors import UserError

if TYPE_CHECKING:
    from tacitlint.memory.encoders import Embedder, Reranker

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
NEEDS_EXTRA = 'the `memory` extra is not installed. In a clone of tacitlint, run `pip install ".[memory]"`'
_PUBLISHED = {  # the revision, and the tokenizer's file
    MULTILINGUAL: ("e8f8c211226b894fcb81acc59f3b34ba3efd5f42", "sentencepiece.bpe.model"),
    ENGLISH: ("1110a243fdf4706b3f48f1d95db1a4f5529b4d41", "tokenizer.json"),
    RERANKER: ("233902d25c440f23af6f7d6e94d2946bac0bee0a", "tokenizer.json"),
}


class Choice(NamedTuple):
    name: str
    folder: str

    @property
    def signature(self) -> str:
        """It changes whenever the vectors would."""
        weights = os.stat(os.path.join(self.folder, "model.safetensors"))
        return f"{self.folder} {weights.st_size} {weights.st_mtime_ns}"


def setup(role: str, model: str) -> Choice:
    """`role` is "Embedder" or "Reranker". `model` is a folder, or the name of a model that we know."""
    if os.path.isdir(model):
        choice = Choice(os.path.abspath(model), os.path.abspath(model))
    else:
        known = [name for name in _PUBLISHED if (name == RERANKER) == (role == "Reranker")]
        name = next((own for own in known if model in (own, own.partition("/")[2])), None)
        if name is None:
            raise UserError(f"{model} is no folder, and not one of {', '.join(known)}.")
        choice = Choice(name, _download(name))
    _load(role, choice)
    jsonl.append(home.path("models.jsonl"), {"role": role, **choice._asdict()})
    return choice


def _download(name: str) -> str:
    try:
        from huggingface_hub import snapshot_download
    except ImportError as error:
        raise UserError(f"{NEEDS_EXTRA}.") from error
    revision, tokenizer = _PUBLISHED[name]
    wanted = ["config.json", "sentence_bert_config.json", "model.safetensors", tokenizer]
    try:
        return str(snapshot_download(name, revision=revision, allow_patterns=wanted))
    except Exception as error:  # the client's errors have no common base
        raise UserError(
            f"{name} could not be downloaded: {error}. Try again, or name a local folder."
        ) from error


def chosen(role: str) -> Choice:
    for entry in reversed(list(jsonl.read(home.path("models.jsonl")))):
        if entry.get("role") == role:
            return Choice(str(entry.get("name")), str(entry.get("folder")))
    raise UserError(f"no model is set up. Run `tacitlint memory setup{' --reranker' * (role == 'Reranker')}`")


def embedder() -> tuple[Choice, Embedder]:
    choice = chosen("Embedder")
    return choice, _load("Embedder", choice)


def reranker() -> Reranker:
    loaded: Reranker = _load("Reranker", chosen("Reranker"))
    return loaded


@functools.cache
def _load(role: str, choice: Choice) -> Any:
    try:
        from tacitlint.memory import encoders

        return getattr(encoders, role)(choice.folder)
    except ImportError as error:
        raise UserError(NEEDS_EXTRA) from error
    except Exception as error:  # tokenizers raises a bare Exception
        raise UserError(
            f"the model in {choice.folder} does not load ({error}). Run `tacitlint memory setup`"
        ) from error
