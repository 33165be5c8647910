"""When a candidate repeats a papercut or a rule, give its mined checks to that known lesson, if they are needed.

A mined check is one that a miner drafted and left in the candidate's text. A `Promotion` is what `promote` would
make of a lesson, with the checks that it would write. `Promoter.attempt` works that out, and writes nothing.
"""

from tacitlint.core import files
from tacitlint.core.project import Project
from tacitlint.learn.candidates.candidate_file import Candidate
from tacitlint.learn.candidates.repeats import QuotedRule, Repeat
from tacitlint.lint import check_format, examples, load_checks
from tacitlint.lint.check import Check
from tacitlint.papercuts.log import Event
from tacitlint.papercuts.store import Store
from tacitlint.promote import check_file
from tacitlint.promote.drafters import mined_block
from tacitlint.promote.pipeline import Pipeline
from tacitlint.promote.promotion import Promoter, Promotion
from tacitlint.promote.sync import broken_rules
from tacitlint.promote.sync.drift import find_drift


def hand_over(project: Project, candidate: Candidate, repeat: Repeat) -> list[Check]:
    """Write the candidate's mined checks for the lesson that it repeats, and return them; [] if none is needed.

    The checks must pass the same tests as in `promote`.
    """
    promoter = Promoter(project)
    (promotion,) = promoter.attempt([candidate.papercut])
    if not is_needed(project, promotion, repeat):
        return []
    if repeat.same_as and not _checks_of_papercut(project, repeat.same_as):
        # The repeated papercut has no check. Promoting the candidate under that id promotes the papercut.
        (promotion,) = promoter.attempt([candidate.papercut._replace(id=repeat.same_as)])
        promoter.record(promotion)
        return [promoted.check for promoted in promotion.checks]
    return _write_as_extra_checks(project, promotion, repeat)


def _write_as_extra_checks(project: Project, promotion: Promotion, repeat: Repeat) -> list[Check]:
    """Write the promotion's checks, log them as belonging to the repeated lesson, and return them.

    The lesson keeps any checks from `sync` or `promote`, since it may ask for more than was mined.
    """
    log = Store.of(project).log
    checks = []
    for promoted in promotion.checks:
        # A check skips the file named in `source`. A rules file would otherwise be flagged for quoting the mistake.
        table = promoted.proposal.file_table() | {"source": repeat.rule.file if repeat.rule else ""}
        text = check_file.render(table)
        log.append(repeat.log_id, Event.MINED, check=promoted.check.id)
        files.write_text(project.path(promoted.check.file), text)
        checks.append(check_format.load(promoted.check.file, text.encode()))
    return checks


def is_needed(project: Project, promotion: Promotion, repeat: Repeat) -> bool:
    """True if a candidate's promotion has a mined check for a mistake that no other check would catch.

    `repeat` must name the rule or the papercut that the candidate repeats.
    """
    text = promotion.papercut.text
    has_mined_parts = mined_block.without_mined_parts(text) != text
    if not has_mined_parts or not promotion.checks:
        return False
    if repeat.rule:
        other_checks = _checks_of_rule(project, repeat.rule)
    else:
        other_checks = _checks_of_papercut(project, repeat.same_as)
    # Every installed check counts too, such as one that the rule got before it was reworded.
    other_checks += load_checks.load_all(project).checks
    return not all(_is_redundant(promoted.check, other_checks) for promoted in promotion.checks)


def _is_redundant(mined: Check, other_checks: list[Check]) -> bool:
    """True if each bad example of the mined check is caught by one of the other checks."""
    # `judges` is what a check looks at, such as a file or a command.
    substitutes = [check for check in other_checks if check.judges == mined.judges]
    if not mined.severity.reminds:  # a mere reminder cannot stand in for a check that reports the mistake
        substitutes = [check for check in substitutes if not check.severity.reminds]
    return all(any(examples.catches(check, bad) for check in substitutes) for bad in mined.bad)


def _checks_of_papercut(project: Project, lesson_id: str) -> list[Check]:
    """Return the checks that a papercut has, or would get from `promote` with no model."""
    store = Store.of(project)
    (promotion,) = Promoter(project).attempt([store.get(lesson_id)])
    mined_ids = store.log.mined_check_ids(lesson_id)
    mined = [check for check in load_checks.load_all(project).checks if check.id in mined_ids]
    return [promoted.check for promoted in promotion.checks] + mined


def _checks_of_rule(project: Project, quoted: QuotedRule) -> list[Check]:
    """Return the checks that a rule has, or else those that it would get from `sync` with no model."""
    plan = find_drift(project).plan
    rule = next(rule for rule in plan.rules if rule.lesson.digest == quoted.digest)
    checks = [plan.checks[check_id] for check_id in broken_rules.check_ids(rule, plan, Store.of(project).log)]
    if checks or rule.entry.by_model:  # if a model has read the rule and made no check, that stands
        return checks
    (result,) = Pipeline(project, asker=None).run([rule.lesson], [rule.lesson for rule in plan.rules])
    return [proposal.check for proposal in result.proposals]
