"""Answers, kept in the user's home folder by their request's key."""

import json

from tacitlint.core import files, home
from tacitlint.llm.request import Answer, BadAnswer, Request


def _path(request: Request) -> str:
    return home.path("cache", "answers", f"{request.key}.json")


def load(request: Request) -> Answer | None:
    """Return the cached answer, or None if it is missing or damaged."""
    try:  # a missing file reads as "", which is not valid JSON
        return request.validate(json.loads(files.read_text(_path(request))))
    except (ValueError, BadAnswer):
        return None


def store(request: Request, answer: Answer) -> None:
    files.write_text(_path(request), json.dumps(answer), mode=files.PRIVATE)
