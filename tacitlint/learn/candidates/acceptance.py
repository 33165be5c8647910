"""Accept a candidate: as a new papercut, or as hits on the papercut or the rule that it repeats.

A candidate is a mined lesson that waits for the user's decision. It "repeats" a papercut, or a rule in a file such
as CLAUDE.md, that says the same. A "hit" is one recorded occurrence of a mistake.
"""

from typing import NamedTuple

from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.learn import rule_hits
from tacitlint.learn.candidates import mined_check
from tacitlint.learn.candidates.candidate_file import Candidate
from tacitlint.learn.candidates.repeats import KnownLessons, QuotedRule, Repeat
from tacitlint.learn.candidates.store import Candidates
from tacitlint.lint.check import Check
from tacitlint.papercuts.capture import Captured, Ledger
from tacitlint.papercuts.state import State
from tacitlint.papercuts.store import Store
from tacitlint.rules.broken_rule import BrokenRule


class RuleHit(NamedTuple):
    """A rule after a candidate has been counted on it."""

    log_id: str
    rule: BrokenRule
    added_a_hit: bool


class Accepted(NamedTuple):
    lesson: Captured | RuleHit
    checks: list[Check]  # the candidate's mined checks, if they were saved for the repeated papercut or rule


def accept(project: Project, candidate_id: str, as_new: bool = False) -> Accepted:
    """Accept a candidate. With `as_new`, it becomes a new papercut even if it repeats something.

    Otherwise, raise UserError if the rule that the candidate repeats has changed or gone since it was mined.
    """
    candidates, ledger = Candidates(project), Ledger(project)
    with ledger.store.locked():
        candidate = candidates.get(candidate_id)
        repeat = Repeat() if as_new else current_repeat(project, candidate)
        rule_when_mined = candidate.facts.repeat.rule
        if rule_when_mined and not repeat.rule and not as_new:
            raise UserError(
                f"the rule in {rule_when_mined.file} that `{candidate_id}` repeats has changed or "
                "gone. Run `tacitlint mine` again, or keep it as a lesson of its own with `--new`."
            )
        if repeat.rule:
            accepted = _count_on_rule(project, candidate, repeat.rule)
        elif repeat.same_as:  # the id of the repeated papercut
            accepted = _count_on_papercut(project, candidate, repeat.same_as)
        else:
            captured = ledger.admit(candidate.papercut, candidate.sources, ledger.store.accepted())
            accepted = Accepted(captured, checks=[])
        lesson = accepted.lesson
        log_id = lesson.log_id if isinstance(lesson, RuleHit) else lesson.papercut.id
        # Closing removes the candidate. It comes last, so that a crash before this point loses nothing.
        candidates.close(candidate, log_id)
    return accepted


def current_repeat(project: Project, candidate: Candidate) -> Repeat:
    """Look up the papercut or the rule that a candidate repeated when it was mined, and return it as it is now.

    If there was none, or it is gone, the result holds at most the rule that the candidate contradicts.
    """
    known = KnownLessons(project, Store.of(project).load())
    recorded = candidate.facts.repeat
    return known.by_log_id(recorded.log_id) or Repeat(opposite_rule=recorded.opposite_rule)


def _count_on_rule(project: Project, candidate: Candidate, rule: QuotedRule) -> Accepted:
    """Add the candidate's hits to a rule, and give the rule the candidate's mined checks if it needs them."""
    repeat = Repeat(rule=rule)
    added_a_hit = Ledger(project).hit_rule_from(repeat.log_id, candidate.sources)
    checks = mined_check.hand_over(project, candidate, repeat)
    # The rule now has a hit, so it is among the broken rules.
    place = (rule.file, rule.line)
    broken = next(found for found in rule_hits.broken_rules(project) if (found.file, found.line) == place)
    return Accepted(RuleHit(repeat.log_id, broken, added_a_hit), checks)


def _count_on_papercut(project: Project, candidate: Candidate, lesson_id: str) -> Accepted:
    """Add the candidate's hits to a papercut, and give the papercut the candidate's mined checks if it needs them."""
    # Log the hits before the checks, or `report` would count them as mistakes that the new checks let through.
    captured = Ledger(project).hit_from(lesson_id, candidate.sources)
    checks = mined_check.hand_over(project, candidate, Repeat(same_as=lesson_id))
    # `hand_over` may have promoted the papercut. The user then need not be told to promote it as the next step.
    papercut = Store.of(project).get(lesson_id)
    if papercut.state is State.PROMOTED:
        captured = captured._replace(papercut=papercut, next_step="")
    return Accepted(captured, checks)
