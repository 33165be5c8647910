"""The evidence of all miners, kept between runs, so that a fix gives one candidate whichever miners saw it."""

from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from tacitlint.core import files, jsonl
from tacitlint.core.project import Project
from tacitlint.learn.fixes import Fix
from tacitlint.papercuts.sources import SourceKind

MIN_COMMITS = 3  # for a fix that was seen in commits alone
_MIN_SOURCES = 2
_MAX_EVIDENCE_PER_FILE = 20_000
_MAX_SOURCES_PER_FIX = 20


class Miner(StrEnum):
    """Each miner has a file of evidence, which is named after it."""

    SESSIONS = "sessions"
    HISTORY = "history"
    REVIEWS = "reviews"
    NOTES = "notes"


class Evidence(NamedTuple):
    """One place where a fix was seen."""

    fix: Fix
    source: str  # as in the capture log: "session …", "pr 12", "commit …" or "note …"
    detail: str  # for a person to read, such as the commit's subject or the reviewer's words


class MinedFix(NamedTuple):
    """A fix, with all the places where it was seen."""

    fix: Fix
    sources: dict[str, str]  # maps each source to its `Evidence.detail`

    @property
    def has_enough_sources(self) -> bool:
        """True if the fix has enough sources to become a candidate."""
        if all(SourceKind.COMMIT.includes(source) for source in self.sources):
            return len(self.sources) >= MIN_COMMITS
        return len(self.sources) >= _MIN_SOURCES

    def without(self, sources: Iterable[str]) -> "MinedFix":
        dropped = set(sources)
        remaining = {source: detail for source, detail in self.sources.items() if source not in dropped}
        return MinedFix(self.fix, remaining)


class Tally:
    """The evidence files of one project, in the user's home folder."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def load(self, miner: Miner) -> list[Evidence]:
        return self._read(miner)

    def save(self, miner: Miner, evidence: Iterable[Evidence]) -> None:
        """Replace a miner's evidence. Each fix keeps its first `_MAX_SOURCES_PER_FIX` distinct sources."""
        by_fix: dict[str, dict[str, Evidence]] = defaultdict(dict)
        for piece in evidence:
            by_source = by_fix[piece.fix.text]
            if len(by_source) < _MAX_SOURCES_PER_FIX:
                by_source.setdefault(piece.source, piece)

        rarest_first: list[Evidence] = []  # if there are too many, `_write` drops the first ones
        for by_source in sorted(by_fix.values(), key=len):
            rarest_first += by_source.values()
        self._write(miner, rarest_first)

    def add_comments(self, comments: Iterable[Evidence]) -> list[Evidence]:
        """Store review comments, not yet clustered, and return them together with the comments of earlier runs."""
        all_comments = list(dict.fromkeys([*self._read("comments"), *comments]))  # each only once
        self._write("comments", all_comments)
        return all_comments

    def mined_fixes(self) -> list[MinedFix]:
        """Return the evidence of all miners grouped by fix, the one with the most sources first."""
        by_fix: dict[str, MinedFix] = {}
        for miner in Miner:
            for fix, source, detail in self.load(miner):
                mined = by_fix.setdefault(fix.text, MinedFix(fix, sources={}))
                mined.sources.setdefault(source, detail)
        mined_fixes = [_without_double_counting(mined) for mined in by_fix.values()]
        return sorted(mined_fixes, key=lambda mined: -len(mined.sources))

    def _path(self, name: str) -> str:
        return self._project.personal_path("evidence", f"{name}.jsonl")

    def _read(self, name: str) -> list[Evidence]:
        return [
            Evidence(Fix(*record["fix"]), record["source"], record["detail"])  # a fix is stored as a list
            for record in jsonl.read(self._path(name))
            if record.keys() >= {"fix", "source", "detail"}
        ]

    def _write(self, name: str, evidence: list[Evidence]) -> None:
        """Replace a file with the last `_MAX_EVIDENCE_PER_FILE` pieces of `evidence`."""
        lines = [jsonl.line(piece._asdict()) + "\n" for piece in evidence[-_MAX_EVIDENCE_PER_FILE:]]
        files.write_bytes(self._path(name), "".join(lines).encode("utf-8", "replace"), files.PRIVATE)


def _without_double_counting(mined: MinedFix) -> MinedFix:
    """Return the fix without either its commit sources or its session sources, whichever are fewer.

    A fix that was made in a session and then committed would otherwise count twice.
    """
    commits = [source for source in mined.sources if SourceKind.COMMIT.includes(source)]
    sessions = [source for source in mined.sources if SourceKind.SESSION.includes(source)]
    fewer = min(commits, sessions, key=len)
    return mined.without(fewer)
