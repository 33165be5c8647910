"""One instinct, its file, and the arithmetic of its confidence."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any, NamedTuple

from tacitlint.core import front_matter, home, words
from tacitlint.core.settings import FORMAT_VERSION

START, STEP, CEILING, FLOOR = 0.5, 0.05, 0.9, 0.55
STRETCH = 7  # days with work on them
_EVIDENCE_KEPT = 5


class Instinct(NamedTuple):
    id: str
    trigger: str
    action: str
    domain: str
    source: str = "statistics"
    confidence: float = START
    deprecated: bool = False
    observed_at: str = ""  # the day of the last confirmation
    evidence: tuple[str, ...] = ()
    sessions: tuple[str, ...] = ()  # a key for each that confirmed it
    idle_days: int = 0  # of work without it, in the current stretch
    weighed_at: str = ""  # the last day that has been counted

    def weighed(
        self, confirmations: Sequence[tuple[str, str, str]], active_days: Sequence[str]
    ) -> "Instinct":
        """Each confirmation is a session, its day and its evidence. A session counts once."""
        own, counted = self, dict.fromkeys(self.sessions)
        for session, day, evidence in confirmations:
            if (key := home.key(session)[:10]) not in counted:
                counted[key] = None
                own = own._decayed(active_days[: bisect_left(active_days, day)])._confirmed(day, evidence)
        return own._decayed(active_days)._replace(sessions=tuple(counted))

    def _confirmed(self, day: str, evidence: str) -> "Instinct":
        return self._replace(
            confidence=max(min(round(self.confidence + STEP * bool(self.observed_at), 2), CEILING), START),
            deprecated=self.deprecated and self.confidence >= FLOOR,  # that high, a person has said so
            observed_at=max(day, self.observed_at),
            evidence=(*self.evidence, f"{day}: {evidence}")[-_EVIDENCE_KEPT:],
            idle_days=0,
            weighed_at=max(day, self.weighed_at),
        )

    def _decayed(self, active_days: Sequence[str]) -> "Instinct":
        """Only days with work count, so that a holiday is no evidence."""
        fresh = active_days[bisect_right(active_days, self.weighed_at or self.observed_at) :]
        if not fresh or not self.observed_at or self.deprecated:
            return self
        stretches, idle_days = divmod(self.idle_days + len(fresh), STRETCH)
        confidence = max(round(self.confidence - STEP * stretches, 2), 0)
        is_faded = bool(stretches) and confidence < FLOOR
        return self._replace(
            confidence=confidence, deprecated=is_faded, idle_days=idle_days, weighed_at=max(fresh)
        )

    def render(self) -> str:
        keys = (
            "id",
            "trigger",
            "confidence",
            "domain",
            "source",
            "deprecated",
            "observed_at",
            "idle_days",
            "weighed_at",
        )
        header = {key: getattr(self, key) for key in keys} | {
            "sessions": " ".join(self.sessions),
            "version": FORMAT_VERSION,
        }
        evidence = "".join(f"- {line}\n" for line in self.evidence)
        return f"{front_matter.render(header)}\n## Action\n{self.action}\n\n## Evidence\n{evidence}"


def new(trigger: str, action: str, domain: str, source: str = "statistics") -> Instinct:
    return Instinct(
        f"{words.slug(action) or 'instinct'}-{home.key(action)[:4]}", trigger, action, domain, source
    )


def from_record(header: dict[str, Any], body: str) -> Instinct:
    """Ours, or another tool's. The id and the domain become file names."""

    def text(key: str) -> str:
        return " ".join(str(header.get(key) or "").split())

    def name(key: str) -> str:
        return re.sub(r"[^A-Za-z0-9_-]+", "-", text(key)).strip("-")[:80] or home.key(text(key))[:8]

    sections = dict(re.findall(r"(?ms)^#+ *(Action|Evidence)\b[^\n]*\n(.*?)(?=^#+ |\Z)", body))
    number = re.fullmatch(r"0?\.\d+|[01](?:\.0*)?", text("confidence"))
    return Instinct(
        id=name("id"),
        trigger=text("trigger"),
        action=" ".join((sections.get("Action") or body.strip().lstrip("# ").partition("\n")[0]).split()),
        domain=name("domain").lower() if text("domain") else "general",
        source=text("source"),
        confidence=min(float(number[0]), CEILING) if number else START,
        deprecated=text("deprecated").lower() == "true",
        observed_at=text("observed_at")[:10],
        evidence=tuple(re.findall(r"(?m)^[-*] +(.+)", sections.get("Evidence", ""))),
        sessions=tuple(text("sessions").split()),
        idle_days=int(text("idle_days")) if text("idle_days").isdecimal() else 0,
        weighed_at=text("weighed_at"),
    )
