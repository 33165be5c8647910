"""Ids for lessons, and digests of their text."""

import hashlib
import re
from collections.abc import Collection

from tacitlint.core import redact, words
from tacitlint.papercuts import fields

# Dates and grep commands are left out of an id, since they do not say what a lesson is about.
# Examples: "2026-09", "2026/09/30 14:05", "`rg -n print`".
_DATE_OR_GREP = re.compile(r"\d{4}[-/]\d\d([-/]\d\d)?( \d\d:\d\d)?|`(?:grep|rg|git grep) [^`]*`")
_MIN_SLUG_LENGTH = 3


def digest(text: str) -> str:
    """Return eight hex digits that stay the same when the text is wrapped or indented differently."""
    return hashlib.sha256(" ".join(text.split()).encode("utf-8", "replace")).hexdigest()[:8]


def short_digest(text: str) -> str:
    """Return four hex digits, as a suffix that tells two equal names apart."""
    return digest(text)[:4]


def derive(text: str, taken: Collection[str]) -> str:
    """Return a short ASCII id made of a lesson's first keywords, with a suffix if the id is in `taken`."""
    return from_slug(slug_of(text), text, taken)


def slug_of(text: str) -> str:
    """Return a lesson's first keywords, joined by hyphens."""
    summary = redact.mask_credentials(fields.summary(text))  # an id names files, so it must hold no secret
    return words.slug(_DATE_OR_GREP.sub("", summary))


def from_slug(slug: str, text: str, taken: Collection[str]) -> str:
    """Return an id for the lesson `text`, given the `slug` that `slug_of` made of it.

    The id is the slug, with a suffix if the slug is in `taken`. If the slug is too short, a digest is used instead.
    """
    if len(slug) < _MIN_SLUG_LENGTH:  # as for a lesson in Chinese: only words in Latin letters make a slug
        return f"lesson-{digest(text)}"
    if slug in taken:
        # The suffix is a digest and not a counter, so that reordering lessons does not change a derived id.
        return f"{slug}-{short_digest(text)}"
    return slug
