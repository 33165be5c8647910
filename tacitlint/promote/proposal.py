"""A draft that has been compiled, with the evidence for and against it."""

import hashlib
import json
import re
from dataclasses import dataclass, field

from tacitlint.core import redact
from tacitlint.core.finding import Finding, Verdict
from tacitlint.core.git import Commit
from tacitlint.core.schema import Table
from tacitlint.lint import check_format
from tacitlint.lint.check import Check
from tacitlint.promote import message, scope
from tacitlint.promote.draft import Draft
from tacitlint.promote.lesson import Lesson

_UNNAMED = "draft.toml"


@dataclass
class Replay:
    """What a check would have done to the recent commits."""

    commits: int = 0
    in_scope: int = 0  # how many changed a file that it covers
    stopped: list[tuple[Commit, Finding]] = field(default_factory=list)  # newest first
    stopped_since_rule: list[tuple[Commit, Finding]] = field(default_factory=list)


@dataclass(eq=False)
class Proposal:
    lesson: Lesson
    draft: Draft
    table: Table  # the whole check file
    check: Check  # under an id of its own making, until it is written
    passed: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # another draft might do better
    doubts: list[str] = field(default_factory=list)  # it may be right, but the project does not live by it
    is_broken: bool = False  # it fails its examples or cannot fire, so it is not even a warning
    tree: Verdict = field(default_factory=Verdict)  # what it finds in the working tree today
    replay: Replay = field(default_factory=Replay)

    @classmethod
    def of(cls, draft: Draft, lesson: Lesson) -> "Proposal":
        """Give a draft its lesson's message and scope, and compile it. Raises UserError if it is no valid check."""
        table: Table = {"message": message.of(lesson), "why": message.why(lesson)} | draft.table
        as_drafted = check_format.compile_table(_UNNAMED, _with_any_paths(table, lesson))
        for key in ("message", "why"):
            table[key] = redact.without_tokens(table[key])
        if as_drafted.kind == "command":
            if lesson.folder:
                table["command"] = {"within": lesson.folder} | table["command"]
        else:
            paths = _as_list(draft.table.get("paths", []))
            table["paths"] = scope.narrow(lesson.scope, scope.under(lesson.folder, paths) if paths else [])
        table |= {"source": lesson.file, "lesson": lesson.digest}
        name = hashlib.sha256(json.dumps(table, default=str).encode()).hexdigest()[:12]
        return cls(lesson, draft, table, check_format.compile_table(f"{name}.toml", table))

    @property
    def objections(self) -> list[str]:
        return self.faults + self.doubts

    @property
    def severity(self) -> str:
        if self.objections and self.check.severity in ("error", "ask"):
            return "warning"
        return self.check.severity

    @property
    def is_enforced(self) -> bool:
        return self.severity in ("error", "ask")

    def reject(self, fault: str) -> None:
        self.faults.append(re.sub(rf"{self.check.id}(\.toml: )?", "", fault))
        self.is_broken = True

    def file_table(self) -> Table:
        """Return the check file's table, with the severity that the evidence allows."""
        table = dict(self.table)
        if not self.draft.is_explicit:
            table["evidence"] = self.passed
        if self.severity != self.check.severity:
            table |= {"severity": self.severity, "demoted": f"It {self.objections[0].rstrip('.')}."}
        return table


def _as_list(paths: str | list[str]) -> list[str]:
    return [paths] if isinstance(paths, str) else paths


def _with_any_paths(table: Table, lesson: Lesson) -> Table:
    """Return the table with the lesson's scope where it has no `paths`, which some kinds cannot load without."""
    if "command" in table or table.get("paths"):
        return table
    return table | {"paths": lesson.scope}
