"""A lesson's id: a short ASCII slug."""

import hashlib
import re
from collections.abc import Collection

from tacitlint.core import words
from tacitlint.papercuts import fields


def digest(text: str) -> str:
    return hashlib.sha256(" ".join(text.split()).encode("utf-8", "replace")).hexdigest()[:8]


def derive(text: str, taken: Collection[str]) -> str:
    summary = re.sub(
        r"\d{4}[-/]\d\d([-/]\d\d)?( \d\d:\d\d)?|`(?:grep|rg|git grep) [^`]*`", "", fields.summary(text)
    )
    slug = words.slug(summary)
    if len(slug) < 3:
        return f"lesson-{digest(text)}"
    # Not a counter: the id must not depend on the order of lessons that have none written down.
    return f"{slug}-{digest(text)[:4]}" if slug in taken else slug
