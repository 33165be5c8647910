"""One thing that a lesson asks for, on its way from triage to its checks."""

from dataclasses import dataclass, field

from tacitlint.lint.check import Example
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.proposal import Proposal

BLOCK, ASK, TRIGGER, GENERAL = "block", "ask", "trigger", "general"


@dataclass
class Attempt:
    """One answer of the drafter for one requirement, and how it fared."""

    sources: list[str]  # the TOML texts, as answered
    reason: str  # why there are none
    proposals: list[Proposal] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # of the texts that are no valid check
    missed: list[Example] = field(default_factory=list)  # violations that none of its checks catches

    @property
    def has_failed(self) -> bool:
        return bool(self.errors or self.missed or any(proposal.faults for proposal in self.proposals))

    @property
    def usable(self) -> list[Proposal]:
        return [proposal for proposal in self.proposals if not proposal.is_broken]


@dataclass(eq=False)
class Requirement:
    id: str
    statement_id: str
    lesson: Lesson
    text: str
    category: str  # one of the four above
    searches: list[str]
    reason: str = ""  # why it takes judgement, if the prober says so
    violations: list[Example] = field(default_factory=list)
    correct: list[Example] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)
    verdicts: dict[str, tuple[str, str]] = field(default_factory=dict)  # the judge's, with reasons, by place

    @property
    def is_checkable(self) -> bool:
        return self.category in (BLOCK, ASK)

    @property
    def needs_redraft(self) -> bool:
        """True if the last attempt failed, unless the drafter has seen the same failures and stands by it."""
        *earlier, last = self.attempts
        return last.has_failed and last.sources not in [attempt.sources for attempt in earlier]

    @property
    def best_attempt(self) -> Attempt:
        """The attempt that enforces most. A later one wins a tie, as it had more to go on."""

        def merit(attempt: Attempt) -> tuple[bool, bool, int]:
            enforced = [proposal.is_enforced for proposal in attempt.proposals]
            if not any(enforced):
                return False, False, 0
            return True, all(enforced) and not attempt.errors, -len(attempt.missed)

        return max(reversed(self.attempts), key=merit)
