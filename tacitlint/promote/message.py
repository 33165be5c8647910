"""Derive a check's `message` and `why` from its lesson."""

import re

from tacitlint.papercuts import fields
from tacitlint.promote.lesson import Lesson

_MAX_LENGTH = 400
_REMOVED = "\ue000"  # a private-use character, which marks where a grep stood
# A text that ends in a word whose object comes next, such as "Never use " or "instead of ".
_TAKES_AN_OBJECT = re.compile(r"\b(?:use|prefer|never|not|avoid|of)\s+\Z", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")


def from_lesson(lesson: Lesson) -> str:
    """Return what the lesson asks for, in whole sentences, or a stock message if the lesson is only a grep."""
    return as_sentences(summary(lesson.text) or "Do not write this")


def summary(text: str) -> str:
    """Return a lesson's rule on one line, without the grep commands that only say how to check it.

    "No TODOs (`grep TODO`)" becomes "No TODOs". "Never use `grep -P`" stays, since it is about the grep.
    """

    def mark_if_removed(span: re.Match[str]) -> str:
        """Return `_REMOVED` for a grep command that only says how to check. Return other inline code unchanged."""
        if not fields.GREP.match(span["code"].strip()):
            return span[0]
        is_what_the_rule_is_about = _TAKES_AN_OBJECT.search(text, 0, span.start())
        return span[0] if is_what_the_rule_is_about else _REMOVED

    marked_text = fields.CODE_SPAN.sub(mark_if_removed, text)
    marked_rule = fields.summary(marked_text)  # on one line, without fields such as "Why:"
    # Remove each mark, with any parentheses around it.
    rule = re.sub(rf"\s*(?:\(\s*{_REMOVED}\s*\)|{_REMOVED})", "", marked_rule)
    return rule.strip().rstrip(" :：")  # "No TODOs: `grep TODO`" would leave its colon


def why(lesson: Lesson) -> str:
    """Return the lesson's "Why:" field in whole sentences, or "" if it has none."""
    reason = fields.one_line(fields.text_of(lesson.text, fields.WHY))
    return as_sentences(reason) if reason else ""


def as_sentences(text: str) -> str:
    """Return the text, which must not be empty, with a capital first letter and a full stop.

    A text longer than `_MAX_LENGTH` is shortened by dropping whole sentences from its end.
    """
    sentence_ends = [match.start() for match in _SENTENCE_END.finditer(text)]
    if len(text) > _MAX_LENGTH and sentence_ends:
        ends_that_fit = [end for end in sentence_ends if end <= _MAX_LENGTH]
        # The first sentence is kept even if it is too long.
        cut = ends_that_fit[-1] if ends_that_fit else sentence_ends[0]
        text = text[:cut]
    if not text.endswith(tuple(".!?。！？")):
        text += "."
    return text[0].upper() + text[1:]
