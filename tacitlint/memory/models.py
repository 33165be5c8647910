"""Setting up and loading the embedder and the reranker. Only `setup` ever downloads anything."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from tacitlint.core import home, jsonl
from tacitlint.core.errors import UserError

if TYPE_CHECKING:  # the `memory` extra may be missing
    from tacitlint.memory.encoders import Embedder, Reranker

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
NEEDS_EXTRA = (
    "the `memory` extra is not installed. In a clone of tacitlint, "
    'run `uv tool install ".[memory]"`, `pipx install --force ".[memory]"` or `pip install ".[memory]"`'
)

_CHOICES_FILE = "models.jsonl"  # a line for each `setup`; the last one for a role counts
_WEIGHTS_FILE = "model.safetensors"


class Role(StrEnum):
    EMBEDDER = "Embedder"
    RERANKER = "Reranker"


class _PublishedModel(NamedTuple):
    name: str  # on Hugging Face, as "publisher/model"
    role: Role
    revision: str
    tokenizer_file: str


_PUBLISHED_MODELS = (
    _PublishedModel(
        MULTILINGUAL, Role.EMBEDDER, "e8f8c211226b894fcb81acc59f3b34ba3efd5f42", "sentencepiece.bpe.model"
    ),
    _PublishedModel(ENGLISH, Role.EMBEDDER, "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", "tokenizer.json"),
    _PublishedModel(RERANKER, Role.RERANKER, "233902d25c440f23af6f7d6e94d2946bac0bee0a", "tokenizer.json"),
)


class InstalledModel(NamedTuple):
    name: str
    folder: str

    @property
    def signature(self) -> str:
        """A text that changes whenever the model's vectors would."""
        weights = os.stat(os.path.join(self.folder, _WEIGHTS_FILE))
        return f"{self.folder} {weights.st_size} {weights.st_mtime_ns}"


def setup(role: Role, name_or_folder: str) -> InstalledModel:
    """Make a model the user's embedder or reranker, and return the model.

    `name_or_folder` is a local folder, or the name of a published model, which is then downloaded. If the
    model does not load, raise UserError and keep the earlier choice.
    """
    if os.path.isdir(name_or_folder):
        folder = os.path.abspath(name_or_folder)
        model = InstalledModel(name=folder, folder=folder)
    else:
        model = _download(_find_published(role, name_or_folder))
    # Load the model only to see that it works, before the choice is recorded.
    if role is Role.EMBEDDER:
        load_embedder(model)
    else:
        load_reranker(model)
    jsonl.append(home.path(_CHOICES_FILE), {"role": role.value, "name": model.name, "folder": model.folder})
    return model


def current(role: Role) -> InstalledModel:
    """Return the model that was last set up for a role. Raise UserError if there is none."""
    choices = jsonl.read(home.path(_CHOICES_FILE), types={"role": str, "name": str, "folder": str})
    for choice in reversed(list(choices)):
        if choice["role"] == role:
            return InstalledModel(choice["name"], choice["folder"])
    option = " --reranker" if role is Role.RERANKER else ""
    raise UserError(f"no model is set up. Run `tacitlint memory setup{option}`")


@functools.cache
def load_embedder(model: InstalledModel) -> Embedder:
    with _explain_load_errors(model):
        from tacitlint.memory import encoders  # noqa: PLC0415 (needs the `memory` extra)

        return encoders.Embedder(model.folder)


@functools.cache
def load_reranker(model: InstalledModel) -> Reranker:
    with _explain_load_errors(model):
        from tacitlint.memory import encoders  # noqa: PLC0415 (needs the `memory` extra)

        return encoders.Reranker(model.folder)


@contextmanager
def _explain_load_errors(model: InstalledModel) -> Iterator[None]:
    """Turn any error in the block into a UserError that names the remedy."""
    try:
        yield
    except ImportError as error:
        raise UserError(NEEDS_EXTRA) from error
    except Exception as error:  # the `tokenizers` package raises a bare Exception
        raise UserError(
            f"the model in {model.folder} does not load ({error}). Run `tacitlint memory setup`"
        ) from error


def _find_published(role: Role, name: str) -> _PublishedModel:
    """Return the published model that is called `name`, with or without its "publisher/" prefix."""
    candidates = [model for model in _PUBLISHED_MODELS if model.role is role]
    for model in candidates:
        _, short_name = model.name.split("/")
        if name in (model.name, short_name):
            return model
    known_names = ", ".join(model.name for model in candidates)
    raise UserError(f"{name} is neither a folder nor one of {known_names}.")


def _download(model: _PublishedModel) -> InstalledModel:
    """Fetch the files that we need into Hugging Face's cache, unless they are there."""
    try:
        from huggingface_hub import snapshot_download  # noqa: PLC0415 (part of the `memory` extra)
    except ImportError as error:
        raise UserError(f"{NEEDS_EXTRA}.") from error
    needed_files = ["config.json", "sentence_bert_config.json", _WEIGHTS_FILE, model.tokenizer_file]
    try:
        folder = snapshot_download(model.name, revision=model.revision, allow_patterns=needed_files)
    except Exception as error:  # the client's errors have no common base class
        raise UserError(
            f"{model.name} could not be downloaded: {error}. Try again, or name a local folder."
        ) from error
    return InstalledModel(model.name, str(folder))
