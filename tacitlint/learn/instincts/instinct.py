"""An instinct, and the markdown file that holds it."""

import re
import unicodedata
from typing import Any, NamedTuple

from tacitlint.core import front_matter, home, words
from tacitlint.core.settings import FORMAT_VERSION
from tacitlint.core.text import collapse_whitespace
from tacitlint.learn.instincts import sections

START_CONFIDENCE = 0.5
MAX_CONFIDENCE = 0.9
DEPRECATED_BELOW = 0.55
DEFAULT_DOMAIN = "general"

# Where an instinct comes from. A file that was written by hand may name any other source.
FROM_STATISTICS = "statistics"  # a built-in detector found it
FROM_MODEL = "model"
FROM_IMPORT = "imported"

_START_OF_ITEM = re.compile(r"^[-*] +|\n\n", re.MULTILINE)  # of a list, or of a paragraph
_ZERO_TO_ONE = re.compile(r"0?\.\d+|[01](?:\.0*)?")
_MAX_NAME_LENGTH = 80
_HIDDEN = ("Cc", "Cf", "Cs")  # Unicode's categories of controls, format characters and surrogates
_JOINERS = "\u200c\u200d"  # format characters that some scripts and emoji need


class Instinct(NamedTuple):
    """What the agent should do (`action`) in some situation (`trigger`). Days are written YYYY-MM-DD."""

    id: str
    trigger: str
    action: str
    domain: str
    source: str = FROM_STATISTICS
    confidence: float = START_CONFIDENCE
    deprecated: bool = False
    decayed: bool = False  # whether decay deprecated it, and not a person
    observed_at: str = ""  # the day of the last confirmation
    evidence: tuple[str, ...] = ()
    sessions: tuple[str, ...] = ()  # a key for each session that confirmed it
    idle_days: int = 0  # days of work since the confidence last rose or fell
    weighed_at: str = ""  # the last day whose sighting or decay is already in the confidence
    details: str = ""  # the other sections of its file, such as reasons and examples, as markdown

    @property
    def is_deprecated_by_hand(self) -> bool:
        return self.deprecated and not self.decayed


def new(trigger: str, action: str, domain: str, source: str = FROM_STATISTICS) -> Instinct:
    """Return an instinct that no session has confirmed yet. Its id depends only on the action."""
    return Instinct(id_for(action), trigger, action, domain, source)


def id_for(text: str) -> str:
    """Return an id that depends on an instinct's text alone, so that it is the same in every session and project."""
    slug = words.slug(text) or "instinct"  # a text with no Latin words has no slug
    checksum = home.checksum(text)[:4]  # tells apart texts that start with the same words
    return f"{slug}-{checksum}"


def most_confident_first(instinct: Instinct) -> tuple[float, str]:
    """Return the key by which instincts are sorted."""
    return -instinct.confidence, instinct.id


def render(instinct: Instinct) -> str:
    """Return the text of an instinct's file."""
    header = {
        "id": instinct.id,
        "trigger": instinct.trigger,
        "confidence": instinct.confidence,
        "domain": instinct.domain,
        "source": instinct.source,
        "deprecated": instinct.deprecated,
        "decayed": instinct.decayed,
        "observed_at": instinct.observed_at,
        "idle_days": instinct.idle_days,
        "weighed_at": instinct.weighed_at,
        "sessions": " ".join(instinct.sessions),
        "version": FORMAT_VERSION,
    }
    # A line break or a leading `#` would let a session's text start a section.
    action = plain_line(instinct.action).lstrip("# ")
    evidence = "".join(f"- {plain_line(line)}\n" for line in instinct.evidence)
    details = f"\n{instinct.details}\n" if instinct.details else ""
    return f"{front_matter.render(header)}\n## Action\n{action}\n\n## Evidence\n{evidence}{details}"


def parse(header: dict[str, Any], body: str) -> Instinct:
    """Return the instinct that a file's header and markdown body describe.

    A person or another tool may have written the file, so whatever is missing or invalid gets a default.
    """

    def field(key: str) -> str:
        return plain_line(str(header.get(key) or ""))

    parts = sections.split(body)
    confidence = _parse_confidence(field("confidence"))
    deprecated = field("deprecated").lower() == "true"
    # Earlier versions did not record whether decay or a person deprecated an instinct. Low confidence means decay.
    decayed = field("decayed").lower() == "true" if "decayed" in header else confidence < DEPRECATED_BELOW
    return Instinct(
        id=_as_file_name(field("id")),
        trigger=field("trigger"),
        action=plain_line(parts.action),
        domain=_as_file_name(field("domain") or DEFAULT_DOMAIN).lower(),
        source=field("source"),
        confidence=confidence,
        deprecated=deprecated,
        decayed=deprecated and decayed,
        observed_at=field("observed_at")[: len("YYYY-MM-DD")],  # without any time of day
        evidence=_parse_evidence(parts.evidence),
        sessions=tuple(field("sessions").split()),
        idle_days=int(field("idle_days")) if field("idle_days").isdecimal() else 0,
        weighed_at=field("weighed_at"),
        details=parts.details,
    )


def plain_line(text: str) -> str:
    """Return the text on one line, without control characters and invisible ones."""
    line = collapse_whitespace(text)
    if line.isprintable():
        return line
    return "".join(character for character in line if not _is_hidden(character))


def _is_hidden(character: str) -> bool:
    return unicodedata.category(character) in _HIDDEN and character not in _JOINERS


def _as_file_name(text: str) -> str:
    """Return the text in a form that is safe in a file name, or a hash of it if nothing would be left."""
    name = re.sub(r"[^A-Za-z0-9_-]+", "-", text).strip("-")[:_MAX_NAME_LENGTH]
    return name or home.checksum(text)[:8]


def _parse_evidence(text: str) -> tuple[str, ...]:
    """Return each item of a list, or each paragraph, as one line."""
    return tuple(filter(None, map(plain_line, _START_OF_ITEM.split(text))))


def _parse_confidence(text: str) -> float:
    """Return the number in `text`, up to MAX_CONFIDENCE, or START_CONFIDENCE if it is not a number from 0 to 1."""
    if _ZERO_TO_ONE.fullmatch(text):
        return min(float(text), MAX_CONFIDENCE)
    return START_CONFIDENCE
