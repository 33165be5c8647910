"""Every miner's evidence, kept between runs, so that one fix gives one candidate whoever saw it."""

from collections.abc import Iterable
from typing import NamedTuple

from tacitlint.core import files, jsonl
from tacitlint.core.project import Project
from tacitlint.learn.fixes import Fix

COMMITS_NEEDED = 3
_MAX_KEPT = 20_000  # for each miner
_MAX_SOURCES = 20  # for each fix


class Evidence(NamedTuple):
    fix: Fix
    source: str  # as the capture log has it: "session …", "pr 12", "commit …", "note …"
    detail: str


class Pattern(NamedTuple):
    fix: Fix
    sources: dict[str, str]  # the detail of each

    @property
    def is_repeated(self) -> bool:
        is_history = all(source.startswith("commit ") for source in self.sources)
        return len(self.sources) >= (COMMITS_NEEDED if is_history else 2)


class Tally:
    def __init__(self, project: Project) -> None:
        self._project = project

    def _path(self, miner: str) -> str:
        return self._project.personal("evidence", f"{miner}.jsonl")

    def of(self, miner: str) -> list[Evidence]:
        rows = (own for own in jsonl.read(self._path(miner)) if own.keys() >= set(Evidence._fields))
        return [Evidence(Fix(*own["fix"]), own["source"], own["detail"]) for own in rows]

    def replace(self, miner: str, evidence: Iterable[Evidence]) -> None:
        """A source counts once for each fix."""
        by_fix: dict[str, dict[str, Evidence]] = {}
        for own in evidence:
            if len(sources := by_fix.setdefault(own.fix.text, {})) < _MAX_SOURCES:
                sources.setdefault(own.source, own)
        self.keep(miner, [own for sources in sorted(by_fix.values(), key=len) for own in sources.values()])

    def keep(self, miner: str, evidence: list[Evidence]) -> None:
        data = "".join(jsonl.line(own._asdict()) + "\n" for own in evidence[-_MAX_KEPT:]).encode(
            "utf-8", "replace"
        )
        files.write_bytes(self._path(miner), data, 0o600)

    def patterns(self) -> list[Pattern]:
        """The most often seen first."""
        found: dict[str, Pattern] = {}
        for own in (own for miner in ("sessions", "history", "reviews", "notes") for own in self.of(miner)):
            found.setdefault(own.fix.text, Pattern(own.fix, {})).sources.setdefault(own.source, own.detail)
        return sorted(map(_independent, found.values()), key=lambda own: -len(own.sources))


def _independent(pattern: Pattern) -> Pattern:
    """A session's fix may be the very one that a commit has, so only the larger of the two groups counts."""
    groups = [[own for own in pattern.sources if own.startswith(kind)] for kind in ("commit ", "session ")]
    dropped = min(groups, key=len)
    return pattern._replace(
        sources={key: detail for key, detail in pattern.sources.items() if key not in dropped}
    )
