"""The words of a text, for comparing it with another."""

import re
import unicodedata

_FILLER = (
    "a about after all also an and any are as at be been before but by can did do does for from had has have how i if "
    "in into is it its me my of on or our s should so t than that the their them then there these they this to too us "
    "was we were what when where which while who why will with would you your"
)
STOP_WORDS = frozenset(_FILLER.split())
IDEOGRAPH = "[\u3040-\u30ff\u3400-\u9fff]"
_NEGATION = re.compile(r"\b(?:no|not|never|don.?t|avoid|without|stop)\b|[不别別禁勿]", re.IGNORECASE)


def tokens(text: str) -> list[str]:
    """Words, and each ideograph by itself."""
    return re.findall(r"[^\W_]+", re.sub(IDEOGRAPH, r" \g<0> ", text.lower()))


def keywords(text: str) -> set[str]:
    return set(tokens(text)) - STOP_WORDS


def jaccard(one: set[str], other: set[str]) -> float:
    return len(one & other) / len(one | other) if one and other else 0.0


def is_negative(text: str) -> bool:
    return _NEGATION.search(text) is not None


def slug(text: str, keep: int = 4) -> str:
    """The first words that say something, safe as a file name; "" for a text with no Latin words."""
    plain = re.sub("['’\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.lower()))
    found = [word for word in dict.fromkeys(re.findall(r"[a-z][a-z0-9]*", plain)) if word not in STOP_WORDS]
    return "-".join(found[:keep])[: 10 * keep].strip("-")
