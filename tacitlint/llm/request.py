"""One question to a model: a prompt, and the JSON Schema of its answer."""

import hashlib
import json
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

Answer = dict[str, Any]

_MAX_COMPLAINT = 300  # characters that the message of a BadAnswer may quote
_MIN_FENCE = 4  # backticks


class BadAnswer(Exception):
    """An answer that cannot be used. The message says why, in words that the model can act on."""


@dataclass(frozen=True)
class Request:
    step: str  # the stage of drafting that asks, such as "triage" or "judge"
    prompt: str
    schema: dict[str, Any]
    # Raises BadAnswer for what a schema cannot express, such as a question left unanswered.
    verify: Callable[[Answer], None] | None = field(default=None, compare=False)

    @cached_property
    def key(self) -> str:
        """The name under which the answer is cached. Any change to the prompt or the schema changes it."""
        question = json.dumps([self.prompt, self.schema], sort_keys=True)
        return f"{self.step}-{hashlib.sha256(question.encode()).hexdigest()[:16]}"

    @property
    def size(self) -> int:
        """The number of characters that are sent."""
        return len(self.prompt) + len(json.dumps(self.schema))

    def validate(self, answer: Any) -> Answer:
        """Return the answer if it fits the request, or raise BadAnswer."""
        import jsonschema  # noqa: PLC0415 (slow to import, and most runs ask no model)

        error = jsonschema.exceptions.best_match(
            jsonschema.Draft202012Validator(self.schema).iter_errors(answer)
        )
        if error:
            # Keep the end: a message such as "[…] is too long" quotes the value before it names the fault.
            raise BadAnswer(f"at {error.json_path}: {error.message[-_MAX_COMPLAINT:]}")
        if self.verify:
            self.verify(answer)
        return dict(answer)


def quote(text: str) -> str:
    """Wrap untrusted text in a Markdown code fence that is too long for the text to close."""
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * max(longest_run + 1, _MIN_FENCE)
    printable = text.encode("utf-8", "replace").decode()  # replaces lone surrogates
    return f"{fence}data\n{printable}\n{fence}"  # the label "data" marks it as not being an instruction


def object_schema(**properties: Any) -> dict[str, Any]:
    """Return the schema of an object that needs all these properties."""
    return {"type": "object", "properties": properties, "required": list(properties)}


def array_schema(items: dict[str, Any]) -> dict[str, Any]:
    return {"type": "array", "items": items}


def require_ids(asked: list[str], answered: list[str]) -> None:
    """Raise BadAnswer unless an answer covers exactly the ids that were asked about."""
    if missing := [name for name in asked if name not in answered]:
        raise BadAnswer(f"it leaves out {', '.join(missing)}")
    require_known_ids(asked, answered)


def require_known_ids(asked: Collection[str], answered: Iterable[str]) -> None:
    """Raise BadAnswer if an answer has an id that was not in its request."""
    if unknown := [name for name in answered if name not in asked]:
        raise BadAnswer(f"it answers for {', '.join(unknown)[:_MAX_COMPLAINT]}, which was not asked about")
