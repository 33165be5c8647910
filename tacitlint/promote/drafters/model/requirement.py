"""A requirement, which is one thing that a lesson asks for, and the model's attempts at checks for it."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from tacitlint.lint.check import Example
from tacitlint.promote.drafters.model.searching import Search
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.proposal import Proposal


class Category(StrEnum):
    """How a requirement can be enforced. The values are those of triage's answers."""

    BLOCK = "block"
    ASK = "ask"  # it is forbidden unless the user asks for it
    REMINDER = "trigger"  # it needs judgement, but a program can detect when it applies
    GENERAL = "general"  # it needs judgement, and no program can detect when it applies


class Probe(NamedTuple):
    """A test case that was written without sight of the checks."""

    example: Example
    subject: str  # COMMAND, MESSAGE, or WHOLE_CHANGE for files
    branch: str  # "" if it does not matter


class Ruling(NamedTuple):
    """What the judge, a model that reviews a check's matches in the repository, said of one match."""

    verdict: str
    reason: str


@dataclass
class Attempt:
    """One answer of the drafter for one requirement, and how it fared."""

    sources: list[str]  # the TOML texts, as answered
    reason: str  # the model's reason, if it wrote no check
    proposals: list[Proposal] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # the error for each source that is not a valid check
    missed: list[Probe] = field(default_factory=list)  # violations that none of its checks catches

    @property
    def has_failed(self) -> bool:
        return bool(self.errors or self.missed or any(proposal.flaws for proposal in self.proposals))

    @property
    def usable(self) -> list[Proposal]:
        """The proposals that can serve at least as warnings or reminders."""
        return [proposal for proposal in self.proposals if not proposal.is_broken]

    @property
    def enforces_anything(self) -> bool:
        """True if some check can stop an agent, and is not a mere warning."""
        return any(proposal.is_enforced for proposal in self.proposals)

    @property
    def merit(self) -> tuple[bool, bool, int]:
        """A sort key, higher for better.

        An attempt with an enforced check beats any attempt without one. Among attempts with one, prefer an
        attempt whose checks are all valid and enforced, and then the attempt that misses the fewest violations.
        Among attempts without one, prefer an attempt that has a usable check.
        """
        if not self.enforces_anything:
            return False, bool(self.usable), 0
        enforces_all = not self.errors and all(proposal.is_enforced for proposal in self.proposals)
        return True, enforces_all, -len(self.missed)


@dataclass(eq=False)
class Requirement:
    """One thing that a lesson asks for, with all that the model has said about it so far."""

    id: str  # "R1", "R2" and so on, within its batch
    statement_id: str  # its lesson's id in the prompts
    lesson: Lesson
    text: str
    category: Category
    searches: list[Search]  # what to look for in the repository
    violations: list[Probe] = field(default_factory=list)  # probes that its checks should catch
    correct: list[Probe] = field(default_factory=list)  # probes that they must pass
    attempts: list[Attempt] = field(default_factory=list)
    rulings: dict[str, Ruling] = field(default_factory=dict)  # by the match's place

    @property
    def is_checkable(self) -> bool:
        return self.category in (Category.BLOCK, Category.ASK)

    @property
    def needs_reminder(self) -> bool:
        """True if the requirement's category is REMINDER, or if it is checkable but got no usable check."""
        if self.is_checkable:
            return not self.usable
        return self.category is Category.REMINDER

    @property
    def usable(self) -> list[Proposal]:
        """The usable proposals of the best attempt; [] before the first attempt."""
        return self.best_attempt.usable if self.attempts else []

    def as_reminder(self) -> "Requirement":
        """Return a copy in the REMINDER category, with no probes or attempts, for drafting a reminder."""
        return Requirement(
            self.id, self.statement_id, self.lesson, self.text, Category.REMINDER, self.searches
        )

    @property
    def number(self) -> int:
        return int(self.id.removeprefix("R"))

    @property
    def last_attempt(self) -> Attempt:
        return self.attempts[-1]

    @property
    def needs_redraft(self) -> bool:
        """True if the last attempt failed, and its checks differ from those of every earlier attempt.

        If the model repeats itself, asking again would not help.
        """
        *earlier, last = self.attempts
        return last.has_failed and last.sources not in [attempt.sources for attempt in earlier]

    @property
    def best_attempt(self) -> Attempt:
        """The attempt with the highest `merit`. A later one wins a tie, since it was written with more feedback."""
        return max(reversed(self.attempts), key=lambda attempt: attempt.merit)
