"""Splitting a text into words, to compare it with another text or to name a file after it."""

import re
import unicodedata

_STOP_WORDS = """
    a about after all also an and any are as at be been before but by can did do does for from had has have
    how i if in into is it its me my of on or our s should so t than that the their them then there these
    they this to too us was we were what when where which while who why will with would you your
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())

IDEOGRAPH = "[\u3040-\u30ff\u3400-\u9fff]"  # kana, and Chinese characters
_APOSTROPHE_OR_ACCENT = "['’\u0300-\u036f]"
_SLUG_CHARACTERS_PER_WORD = 10


def tokens(text: str) -> list[str]:
    """Return the words in lower case. Each ideograph counts as a word, since no spaces separate them."""
    spaced = re.sub(IDEOGRAPH, r" \g<0> ", text.lower())
    return re.findall(r"[^\W_]+", spaced)  # runs of letters and digits


def keywords(text: str) -> set[str]:
    return set(tokens(text)) - STOP_WORDS


def jaccard(first: set[str], second: set[str]) -> float:
    """Return the number of words in both sets divided by the number in either set, from 0 to 1."""
    if not first or not second:
        return 0.0
    return len(first & second) / len(first | second)


def slug(text: str, keep: int = 4) -> str:
    """Return the first `keep` distinct keywords joined by hyphens, which is safe as a file name.

    "Don't use the café's API" gives "dont-use-cafes-api". A very long result is cut off. Only words in Latin
    letters count, so the result may be "".
    """
    decomposed = unicodedata.normalize("NFKD", text.lower())  # "é" becomes "e" and a separate accent
    unaccented = re.sub(_APOSTROPHE_OR_ACCENT, "", decomposed)
    distinct_words = dict.fromkeys(re.findall(r"[a-z][a-z0-9]*", unaccented))
    kept = [word for word in distinct_words if word not in STOP_WORDS][:keep]
    max_length = keep * _SLUG_CHARACTERS_PER_WORD
    return "-".join(kept)[:max_length].strip("-")
