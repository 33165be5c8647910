"""The evidence of all miners, kept between runs, so that a lesson gives one candidate whichever miners saw it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum
from types import UnionType
from typing import Any, NamedTuple

from tacitlint.core import jsonl, redact
from tacitlint.core.project import Project
from tacitlint.learn.proposed_lesson import ProposedLesson
from tacitlint.papercuts.sources import SourceKind

MIN_COMMITS = 3  # for a proposed lesson that was seen in commits alone
MIN_SOURCES = 2
_MAX_EVIDENCE_PER_FILE = 20_000
_MAX_SOURCES_PER_LESSON = 200
# These fields of a `ProposedLesson` are stored as a list, under "fix". The others are stored by name, if they are set.
_LISTED_FIELDS = ("text", "subject", "bad", "good", "language")
_RECORD_TYPES: dict[str, type | UnionType] = {
    "fix": list,
    "source": str,
    "detail": str,
    "cost": int | None,
    "key": str | None,
    "check": dict | None,
    "paths": list | None,
    "repeats": str | None,
    "new_name": str | None,
    "partner": str | None,
}
_LEGACY_PAIR = re.compile(r"`[^`]+` and `(?P<partner>[^`]+)` change together\.")

# Costs are in tool calls of an agent. A person who must point a mistake out, or fix it later, counts as this many.
PERSON_COST = 10


class Miner(StrEnum):
    """Each miner has a file of evidence, which is named after it."""

    FAILURES = "failures"
    SESSIONS = "sessions"
    HISTORY = "history"
    REVIEWS = "reviews"
    NOTES = "notes"
    MODEL = "model"


class Evidence(NamedTuple):
    """One place where a proposed lesson was seen."""

    proposed: ProposedLesson
    source: str  # as in the capture log: "session …", "pr 12", "commit …" or "note …"
    detail: str  # for a person to read, such as the commit's subject or the reviewer's words
    cost: int = PERSON_COST  # what the mistake cost there


class MinedLesson(NamedTuple):
    """A proposed lesson, with all the places where it was seen."""

    proposed: ProposedLesson
    sources: dict[str, Evidence]  # by `Evidence.source`

    @property
    def cost(self) -> int:
        """What the mistake has cost in all, and so what the lesson would have saved."""
        return sum(evidence.cost for evidence in self.sources.values())

    @property
    def has_enough_sources(self) -> bool:
        """True if the proposed lesson has enough sources to become a candidate."""
        if all(SourceKind.COMMIT.includes(source) for source in self.sources):
            return len(self.sources) >= MIN_COMMITS
        return len(self.sources) >= MIN_SOURCES

    def without(self, sources: Iterable[str]) -> "MinedLesson":
        dropped = set(sources)
        remaining = {source: evidence for source, evidence in self.sources.items() if source not in dropped}
        return MinedLesson(self.proposed, remaining)


class Tally:
    """The evidence files of one project, in the user's home folder."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def load(self, miner: Miner) -> list[Evidence]:
        """Return a miner's evidence. Damaged lines are skipped."""
        records = jsonl.read(self._path(miner), types=_RECORD_TYPES)
        return [_from_record(record) for record in records if _has_listed_fields(record["fix"])]

    def save(self, miner: Miner, evidence: Iterable[Evidence]) -> None:
        """Replace a miner's evidence.

        Each lesson keeps its first `_MAX_SOURCES_PER_LESSON` distinct sources. If there is still more evidence
        than a file may hold, the lessons with the fewest sources are dropped.
        """
        by_lesson: dict[str, dict[str, Evidence]] = defaultdict(dict)
        for piece in evidence:
            by_source = by_lesson[piece.proposed.identity]
            if len(by_source) < _MAX_SOURCES_PER_LESSON:
                by_source.setdefault(piece.source, piece)

        rarest_first: list[Evidence] = []
        for by_source in sorted(by_lesson.values(), key=len):
            rarest_first += by_source.values()
        jsonl.replace(self._path(miner), map(_as_record, rarest_first[-_MAX_EVIDENCE_PER_FILE:]))

    def mined_lessons(self) -> list[MinedLesson]:
        """Return the evidence of all miners grouped by proposed lesson, the costliest first."""
        by_lesson: dict[str, MinedLesson] = {}
        for miner in Miner:
            for evidence in self.load(miner):
                proposed = evidence.proposed
                mined = by_lesson.setdefault(proposed.identity, MinedLesson(proposed, sources={}))
                mined.sources.setdefault(evidence.source, evidence)
        mined_lessons = [_without_double_counting(mined) for mined in by_lesson.values()]
        return sorted(mined_lessons, key=lambda mined: -mined.cost)

    def _path(self, miner: Miner) -> str:
        return self._project.personal_path("evidence", f"{miner}.jsonl")


def _has_listed_fields(fields: list[Any]) -> bool:
    """True if a stored list has a text for each of `_LISTED_FIELDS`. A damaged line may hold anything."""
    return len(fields) == len(_LISTED_FIELDS) and all(isinstance(field, str) for field in fields)


def _without_double_counting(mined: MinedLesson) -> MinedLesson:
    """Return a lesson that counts either its commits or its sessions as sources, but not both.

    A fix that was made in a session and then committed would otherwise count twice. The larger of the two groups
    is kept, and so are all other sources.
    """
    commits = [source for source in mined.sources if SourceKind.COMMIT.includes(source)]
    sessions = [source for source in mined.sources if SourceKind.SESSION.includes(source)]
    fewer = min(commits, sessions, key=len)
    return mined.without(fewer)


def _as_record(evidence: Evidence) -> dict[str, object]:
    """Return the JSON record under which a piece of evidence is stored. See `_LISTED_FIELDS` for the layout."""
    fields = evidence.proposed._asdict()
    listed = [fields.pop(name) for name in _LISTED_FIELDS]
    named = {name: value for name, value in fields.items() if value}
    detail = redact.mask_credentials(evidence.detail)
    return {"fix": listed, "source": evidence.source, "detail": detail, "cost": evidence.cost, **named}


def _from_record(record: dict[str, Any]) -> Evidence:
    """Return the evidence in a stored record. This is the reverse of `_as_record`."""
    listed = ProposedLesson(*record["fix"])
    proposed = listed._replace(
        key=record.get("key") or "",
        check=record.get("check"),
        paths=tuple(map(str, record.get("paths") or ())),
        repeats=record.get("repeats") or "",
        new_name=record.get("new_name") or "",
        partner=record.get("partner") or _legacy_partner(listed),
    )
    return Evidence(proposed, record["source"], record["detail"], record.get("cost") or PERSON_COST)


def _legacy_partner(lesson: ProposedLesson) -> str:
    """Return "b.py" for the lesson "`a.py` and `b.py` change together.", and "" for any other kind of lesson.

    Earlier versions stored no `partner` field, so their records name the second file only in the text.
    """
    if lesson.is_free_prose:  # a reviewer may use the same words, but that is no mined pair
        return ""
    match = _LEGACY_PAIR.fullmatch(lesson.text)
    return match["partner"] if match else ""
