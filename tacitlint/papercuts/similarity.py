"""Compare the wording of two lessons. Only the plainest cases are decided here; the rest is for a person."""

import re
from difflib import SequenceMatcher

from tacitlint.core import negation, words
from tacitlint.papercuts import fields

_NEAR_VERBATIM_RATIO = 0.9


def is_repeat(first_lesson: str, second_lesson: str) -> bool:
    """True if two lessons ask for the same thing in nearly the same words."""
    # A summary is what the lesson asks for, without its reason or examples.
    first = fields.summary(first_lesson)
    second = fields.summary(second_lesson)
    first_words = _content_words(first)
    second_words = _content_words(second)
    if not first_words or not second_words:
        return first == second
    if first_words == second_words:
        return True
    if not _have_same_facts(first, second):
        return False
    return SequenceMatcher(a=first_words, b=second_words).ratio() >= _NEAR_VERBATIM_RATIO


def _content_words(text: str) -> list[str]:
    return [word for word in words.tokens(text) if word not in words.STOP_WORDS]


def _have_same_facts(first: str, second: str) -> bool:
    """True if two texts have the same code spans and numbers, and both or neither are negated.

    Texts that differ in any of these mean different things, even if all their other words are the same.
    """
    return (
        fields.code_spans(first) == fields.code_spans(second)
        and re.findall(r"\d+", first) == re.findall(r"\d+", second)
        and negation.is_negative(first) == negation.is_negative(second)
    )


def sharpens(new: str, old: str) -> bool:
    """True if the new wording has all the code and keywords of the old one, and more keywords."""
    keeps_code = set(fields.code_spans(old)) <= set(fields.code_spans(new))
    return keeps_code and words.keywords(old) < words.keywords(new)
