"""Is this lesson that one again? Only the plainest cases are decided here; the rest is for a person."""

import re
from difflib import SequenceMatcher

from tacitlint.core import words
from tacitlint.papercuts import fields

_NEAR_VERBATIM = 0.9


def is_repeat(one: str, other: str) -> bool:
    """Nearly word for word, about the same code and numbers, and not its opposite."""
    texts = [fields.summary(one), fields.summary(other)]
    facts = [(fields.code_spans(text), re.findall(r"\d+", text), words.is_negative(text)) for text in texts]
    first, second = ([word for word in words.tokens(text) if word not in words.STOP_WORDS] for text in texts)
    if not first or not second:
        return texts[0] == texts[1]
    return first == second or (
        facts[0] == facts[1] and SequenceMatcher(None, first, second).ratio() >= _NEAR_VERBATIM
    )


def sharpens(new: str, old: str) -> bool:
    """The new wording says all that the old one did, and more."""
    keeps_code = set(fields.code_spans(old)) <= set(fields.code_spans(new))
    return keeps_code and words.keywords(old) < words.keywords(new)
