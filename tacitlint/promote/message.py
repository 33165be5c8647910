"""Derive a check's `message` and `why` from its lesson."""

import re

from tacitlint.papercuts import fields
from tacitlint.promote.lesson import Lesson

_MAX_LENGTH = 400
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")


def from_lesson(lesson: Lesson) -> str:
    """Return what the lesson asks for, in whole sentences."""
    return as_sentences(summary(lesson.text) or "Do not write this")


def summary(text: str) -> str:
    """Return a lesson's rule on one line, without any grep commands."""
    without_greps = fields.CODE_SPAN.sub(
        lambda span: "" if fields.GREP.match(span["code"].strip()) else span[0], text
    )
    # Remove the empty brackets or the trailing colon that a removed grep leaves behind.
    return re.sub(r"\s+\(\s*\)", "", fields.summary(without_greps)).rstrip(" :：")


def why(lesson: Lesson) -> str:
    """Return the lesson's "Why:" field in whole sentences, or "" if it has none."""
    reason = fields.one_line(fields.text_of(lesson.text, fields.WHY))
    return as_sentences(reason) if reason else ""


def as_sentences(text: str) -> str:
    """Return a text with a capital and a full stop. A long one is cut after a sentence, never inside one."""
    ends = [match.start() for match in _SENTENCE_END.finditer(text)]
    if len(text) > _MAX_LENGTH and ends:
        text = text[: max((end for end in ends if end <= _MAX_LENGTH), default=ends[0])]
    if not text.endswith(tuple(".!?。！？")):
        text += "."
    return text[0].upper() + text[1:]
