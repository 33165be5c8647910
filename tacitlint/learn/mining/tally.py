"""The evidence of all miners, kept between runs, so that a lesson gives one candidate whichever miners saw it."""

from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum
from typing import Any, NamedTuple

from tacitlint.core import jsonl, redact
from tacitlint.core.project import Project
from tacitlint.learn.fixes import ProposedLesson
from tacitlint.papercuts.sources import SourceKind

MIN_COMMITS = 3  # for a proposed lesson that was seen in commits alone
_MIN_SOURCES = 2
_MAX_EVIDENCE_PER_FILE = 20_000
_MAX_SOURCES_PER_LESSON = 20
_RAW_COMMENTS_FILE = "comments"  # the one file that belongs to no `Miner`


class Miner(StrEnum):
    """Each miner has a file of evidence, which is named after it."""

    SESSIONS = "sessions"
    HISTORY = "history"
    REVIEWS = "reviews"
    NOTES = "notes"


class Evidence(NamedTuple):
    """One place where a proposed lesson was seen."""

    proposed: ProposedLesson
    source: str  # as in the capture log: "session …", "pr 12", "commit …" or "note …"
    detail: str  # for a person to read, such as the commit's subject or the reviewer's words


class MinedLesson(NamedTuple):
    """A proposed lesson, with all the places where it was seen."""

    proposed: ProposedLesson
    sources: dict[str, str]  # maps each source to its `Evidence.detail`

    @property
    def has_enough_sources(self) -> bool:
        """True if the proposed lesson has enough sources to become a candidate."""
        if all(SourceKind.COMMIT.includes(source) for source in self.sources):
            return len(self.sources) >= MIN_COMMITS
        return len(self.sources) >= _MIN_SOURCES

    def without(self, sources: Iterable[str]) -> "MinedLesson":
        dropped = set(sources)
        remaining = {source: detail for source, detail in self.sources.items() if source not in dropped}
        return MinedLesson(self.proposed, remaining)


class Tally:
    """The evidence files of one project, in the user's home folder."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def load(self, miner: Miner) -> list[Evidence]:
        return self._read(miner)

    def save(self, miner: Miner, evidence: Iterable[Evidence]) -> None:
        """Replace a miner's evidence. Each lesson keeps its first `_MAX_SOURCES_PER_LESSON` distinct sources."""
        by_lesson: dict[str, dict[str, Evidence]] = defaultdict(dict)
        for piece in evidence:
            by_source = by_lesson[piece.proposed.text]
            if len(by_source) < _MAX_SOURCES_PER_LESSON:
                by_source.setdefault(piece.source, piece)

        rarest_first: list[Evidence] = []  # if there are too many, `_write` drops the first ones
        for by_source in sorted(by_lesson.values(), key=len):
            rarest_first += by_source.values()
        self._write(miner, rarest_first)

    def add_comments(self, comments: Iterable[Evidence]) -> list[Evidence]:
        """Add review comments to those of earlier runs, and return them all.

        They are kept as they came, because each run groups all of them by lesson again. The caller saves
        the grouped ones as the evidence of `Miner.REVIEWS`.
        """
        all_comments = list(dict.fromkeys([*self._read(_RAW_COMMENTS_FILE), *comments]))  # each only once
        self._write(_RAW_COMMENTS_FILE, all_comments)
        return all_comments

    def mined_lessons(self) -> list[MinedLesson]:
        """Return the evidence of all miners grouped by proposed lesson, the one with the most sources first."""
        by_lesson: dict[str, MinedLesson] = {}
        for miner in Miner:
            for proposed, source, detail in self.load(miner):
                mined = by_lesson.setdefault(proposed.text, MinedLesson(proposed, sources={}))
                mined.sources.setdefault(source, detail)
        mined_lessons = [_without_double_counting(mined) for mined in by_lesson.values()]
        return sorted(mined_lessons, key=lambda mined: -len(mined.sources))

    def _path(self, name: str) -> str:
        return self._project.personal_path("evidence", f"{name}.jsonl")

    def _read(self, name: str) -> list[Evidence]:
        """Return the evidence in a file, which has it in the form of `_as_record`. Damaged lines are skipped."""
        return [
            Evidence(ProposedLesson(*record["fix"]), record["source"], record["detail"])
            for record in jsonl.read(self._path(name), types={"fix": list, "source": str, "detail": str})
            if _is_proposed_lesson(record["fix"])
        ]

    def _write(self, name: str, evidence: list[Evidence]) -> None:
        """Replace a file with the last `_MAX_EVIDENCE_PER_FILE` pieces of `evidence`."""
        jsonl.replace(self._path(name), map(_as_record, evidence[-_MAX_EVIDENCE_PER_FILE:]))


def _is_proposed_lesson(fields: list[Any]) -> bool:
    """True if a stored list has the fields of a `ProposedLesson`. A damaged line may hold anything."""
    return len(fields) == len(ProposedLesson._fields) and all(isinstance(field, str) for field in fields)


def _without_double_counting(mined: MinedLesson) -> MinedLesson:
    """Return the proposed lesson without either its commit sources or its session sources, whichever are fewer.

    A fix that was made in a session and then committed would otherwise count twice.
    """
    commits = [source for source in mined.sources if SourceKind.COMMIT.includes(source)]
    sessions = [source for source in mined.sources if SourceKind.SESSION.includes(source)]
    fewer = min(commits, sessions, key=len)
    return mined.without(fewer)


def _as_record(evidence: Evidence) -> dict[str, object]:
    """Return evidence as it is stored. The proposed lesson becomes a list of its fields, under "fix"."""
    detail = redact.mask_credentials(evidence.detail)
    return {"fix": evidence.proposed, "source": evidence.source, "detail": detail}
