"""A draft that has been compiled, with the evidence for and against it."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from tacitlint.core import redact
from tacitlint.core.errors import UserError
from tacitlint.core.finding import Finding, Verdict
from tacitlint.core.git import Commit
from tacitlint.core.schema import Table
from tacitlint.core.severity import Severity
from tacitlint.lint import check_format, examples, kinds
from tacitlint.lint.check import Check, Example
from tacitlint.promote import message, scope
from tacitlint.promote.draft import Draft
from tacitlint.promote.lesson import Lesson

_PROVISIONAL_ID = "draft-[0-9a-f]{12}"  # a regex for the id that `Proposal.of` gives
_UNNAMED = "draft.toml"  # the file name under which a draft is validated


class Stop(NamedTuple):
    """A commit that a check would have stopped, with its first finding."""

    commit: Commit
    finding: Finding


@dataclass
class Replay:
    """What a check would have done to the recent commits."""

    commit_count: int = 0  # how many were replayed
    in_scope: int = 0  # how many changed a file that it covers
    stopped: list[Stop] = field(default_factory=list)  # newest first
    stopped_since_rule: list[Stop] = field(default_factory=list)  # those made after the rule was written


@dataclass(eq=False)
class Proposal:
    """A compiled draft. Each test of the evidence adds to `passed`, `flaws` or `doubts`.

    A flaw or a doubt is a phrase with the check as its implied subject, such as "misses its bad example".
    """

    lesson: Lesson
    draft: Draft
    table: Table  # the whole check file
    check: Check  # under a provisional id, until it is written
    passed: list[str] = field(default_factory=list)
    flaws: list[str] = field(default_factory=list)  # faults of the check, which a new draft might fix
    doubts: list[str] = field(default_factory=list)  # reasons not to enforce it, though it may be right
    is_broken: bool = False  # it is useless even as a warning: see `reject`
    is_too_broad: bool = False  # one of its flaws is that it flags correct work
    tree_verdict: Verdict = field(default_factory=Verdict)  # what it finds in the working tree today
    replay: Replay = field(default_factory=Replay)

    @classmethod
    def of(cls, draft: Draft, lesson: Lesson) -> "Proposal":
        """Give a draft its lesson's message and scope, and compile it. Raises UserError if it is not a valid check."""
        defaults: Table = {"message": message.from_lesson(lesson), "why": message.why(lesson)}
        table = defaults | draft.table
        _validate(table, lesson)  # first, since the next steps rely on the types of its values
        for key in ("message", "why"):
            table[key] = redact.mask_credentials(table[key])
        table |= _scope_keys(table, lesson)
        # These record where the check came from, so that a later run can tell whether its lesson has changed.
        table |= {"source": lesson.file, "lesson": lesson.digest}
        # A check's id is its file's name. Until it has a file, a digest tells it from other drafts.
        digest = hashlib.sha256(json.dumps(table, default=str).encode()).hexdigest()[:12]
        check = check_format.compile_table(file=f"draft-{digest}.toml", table=table)
        # A rule in ast-grep's format needs no examples. So only a person may give one, or it would go untested.
        if check.is_imported_rule and not draft.is_written_by_person:
            raise UserError("`pattern.ast_grep` is only for imported rules. Leave it out.")
        return cls(lesson, draft, table, check)

    @property
    def objections(self) -> list[str]:
        return self.flaws + self.doubts

    @property
    def severity(self) -> Severity:
        """The drafted severity, or a lower one if there is any objection to enforcing it.

        A check that is too broad still fires whenever its lesson is relevant, so it becomes a reminder,
        unless it also has `doubts`. Any other objection makes the check a warning. A check that was not
        drafted to be enforced keeps its severity.
        """
        if not self.objections or not self.check.severity.is_enforced:
            return self.check.severity
        if self.is_too_broad and not self.doubts:
            return Severity.REMINDER
        return Severity.WARNING

    @property
    def is_enforced(self) -> bool:
        return self.severity.is_enforced

    def reject(self, flaw: str) -> None:
        """Record a flaw that makes the check useless. The provisional id is cut from `flaw`, as no user knows it."""
        self.flaws.append(re.sub(rf"\b{_PROVISIONAL_ID}\b(\.toml: )?", "", flaw))
        self.is_broken = True

    def note_too_broad(self, flaw: str) -> None:
        """Record that the check flags correct work."""
        self.flaws.append(flaw)
        self.is_too_broad = True

    def describe_first_flaw(self) -> str:
        """Return a phrase such as "the check from its wording misses its bad example". There must be a flaw."""
        return f"the check from {self.draft.origin} {self.flaws[0]}"

    def file_table(self) -> Table:
        """Return the check file's table, with the severity that the evidence allows and its examples masked."""
        table = dict(self.table)
        for key in ("bad", "good"):
            if isinstance(table.get(key), list):
                table[key] = [self._without_secrets(example) for example in table[key]]
            elif key in table:
                table[key] = self._without_secrets(table[key])
        if not self.draft.is_written_by_person:  # a person's check is tested only on examples
            table["evidence"] = self.passed
        is_demoted = self.severity != self.check.severity
        if is_demoted:
            table |= {"severity": self.severity.value, "demoted": f"It {self.objections[0].rstrip('.')}."}
        return table

    def _without_secrets(self, example: Example) -> Example:
        """Return an example with its secrets masked, unless masking changes whether the check flags the example.

        For instance, a check that forbids tokens needs a bad example that still looks like a token.
        """
        masked: Example = redact.in_strings(example, redact.mask_credentials)
        if masked == example:
            return example
        has_same_verdict = examples.catches(self.check, masked) == examples.catches(self.check, example)
        return masked if has_same_verdict else example


def _validate(table: Table, lesson: Lesson) -> None:
    """Raise UserError unless the table is a valid check.

    Some kinds require `paths`, so the lesson's scope is filled in if the table has none.
    """
    if not kinds.is_about_commands(table) and not table.get("paths"):
        table = table | {"paths": lesson.scope}
    check_format.compile_table(_UNNAMED, table)


def _scope_keys(table: Table, lesson: Lesson) -> Table:
    """Return the keys to set in a check's table, so that the check applies only where its lesson does."""
    if kinds.is_about_commands(table):
        # A check on commands has no `paths`. Instead, the table of its kind, such as `[command]`, has `within`:
        # the check applies only to commands that run in that folder.
        (kind,) = kinds.named_in(table)
        if not lesson.folder:
            return {}
        return {kind: {"within": lesson.folder} | table[kind]}  # the draft's own `within` wins
    paths = table.get("paths", [])
    if isinstance(paths, str):
        paths = [paths]
    if paths:  # the draft's globs are relative to the lesson's folder
        paths = scope.from_root(lesson.folder, paths)
    return {"paths": scope.intersect(lesson.scope, paths)}
