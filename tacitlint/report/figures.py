"""What the team's report holds. The fields of these classes are the keys under `team` in `report --format json`.

"Old findings" are a check's findings in code that is already committed. They are counted at a few commits, the
"samples". To "replay" a commit is to run the checks on its change.
"""

import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Self

from tacitlint.core import redact
from tacitlint.core.git import Commit
from tacitlint.core.severity import Severity


@dataclass(frozen=True)
class Count:
    """A number in the report. If something could not be counted, it is not `complete`, and is a lower bound.

    A lower bound of 0 says nothing, so its `count` is None.
    """

    count: int | None
    complete: bool

    @classmethod
    def of(cls, count: int, complete: bool) -> Self:
        return cls(count if count or complete else None, complete)

    @classmethod
    def total(cls, counts: Iterable["Count"]) -> Self:
        """Return the sum, which is complete only if each of the counts is."""
        parts = list(counts)
        return cls.of(sum(part.count or 0 for part in parts), all(part.complete for part in parts))


NOT_COUNTED = Count(None, complete=False)


def utc_day(seconds: int) -> str:
    """Return a time since the epoch as YYYY-MM-DD, whatever this machine's time zone."""
    return time.strftime("%Y-%m-%d", time.gmtime(seconds))


@dataclass(frozen=True)
class DatedCommit:
    commit: str
    day: str
    subject: str

    @classmethod
    def of(cls, commit: Commit) -> Self:
        return cls(commit.id, utc_day(commit.commit_time), redact.mask_credentials(commit.subject))


class Status(StrEnum):
    """What happens when a rule is broken, strongest first."""

    BLOCKS = "blocks"
    ASKS = "asks"
    WARNS = "warns"
    REMINDS = "reminds"
    LEFT = "left"  # no check enforces the rule


@dataclass
class Rule:
    """A rule of a rules file, or a papercut."""

    file: str
    line: int
    text: str
    status: Status
    checks: list[str]  # their ids
    reason: str  # why it is left, or ""
    hits: int


@dataclass
class Waiver:
    """A comment that waives a check."""

    check: str
    path: str
    line: int
    reason: str


@dataclass
class Trailer:
    """A line of a commit's message that skips a check."""

    check: str
    commit: str
    day: str
    reason: str


@dataclass
class CheckRow:
    """A check's figures. A figure is None if it does not apply: a check on commands has no old findings."""

    check: str
    file: str
    origin: str  # such as "AGENTS.md:12" or "pack acme"; "" for a hand-written check
    severity: Severity | None  # with its override applied; None if the check does not load
    message: str
    override: str  # what its override sets, or ""
    covers_no_file: bool = False  # if so, a count of 0 findings does not mean that the code is clean
    old_findings: list[Count] | None = None  # one for each sample
    flagged: Count | None = None  # how many of the replayed commits it has findings in
    flagged_commits: list[DatedCommit] = field(default_factory=list)  # newest first
    waivers: Count | None = None
    trailers: Count | None = None
    agent_only: bool = False  # it judges commands, and so never what a person types


@dataclass
class Totals:
    rules: dict[Status, Count]
    checks: Count
    old_findings: list[Count]  # one for each sample
    stopped: Count  # how many of the replayed commits a blocking check has flagged
    waivers: Count
    trailers: Count


@dataclass
class TeamReport:
    """The report on HEAD. If there is no commit to report on, only `not_counted` is filled in."""

    not_counted: list[str]  # a sentence for each thing that could not be counted
    head: DatedCommit | None = None
    samples: list[DatedCommit] = field(default_factory=list)  # oldest first, and ending with `head`
    replayed: int = 0  # how many commits
    totals: Totals | None = None
    rules: list[Rule] = field(default_factory=list)  # the strongest first
    checks: list[CheckRow] = field(default_factory=list)  # those that flagged the most commits first
    waivers: list[Waiver] = field(default_factory=list)
    trailers: list[Trailer] = field(default_factory=list)  # newest first
