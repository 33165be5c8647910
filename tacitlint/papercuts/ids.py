"""A lesson's id: a short ASCII slug."""

import hashlib
import re
import unicodedata
from collections.abc import Collection

from tacitlint.core.words import STOP_WORDS
from tacitlint.papercuts import fields

_WORDS = 4
_LENGTH = 40


def digest(text: str) -> str:
    return hashlib.sha256(" ".join(text.split()).encode("utf-8", "replace")).hexdigest()[:8]


def derive(text: str, taken: Collection[str]) -> str:
    summary = re.sub(
        r"\d{4}[-/]\d\d([-/]\d\d)?( \d\d:\d\d)?|`(?:grep|rg|git grep) [^`]*`", "", fields.summary(text)
    )
    plain = unicodedata.normalize("NFKD", re.sub("['’]", "", summary.lower()))
    words = re.findall(r"[a-z][a-z0-9]*", re.sub(r"[\u0300-\u036f]", "", plain))
    slug = "-".join([word for word in dict.fromkeys(words) if word not in STOP_WORDS][:_WORDS])[
        :_LENGTH
    ].strip("-")
    if len(slug) < 3:
        return f"lesson-{digest(text)}"
    # Not a counter: the id must not depend on the order of lessons that have none written down.
    return f"{slug}-{digest(text)[:4]}" if slug in taken else slug
