"""List the rules of the rules files that have been broken. A "hit" is one logged time that a rule was broken.

Each rule is listed with its checks or, if it has none, with the command that may give it a check.
"""

from tacitlint.core.project import Project
from tacitlint.papercuts import fields
from tacitlint.papercuts.log import Log, rule_id
from tacitlint.papercuts.store import Store
from tacitlint.promote.sync.drift import NEW_RULE
from tacitlint.promote.sync.plan import Plan, PlannedRule
from tacitlint.rules.broken_rule import BrokenRule


def in_plan(project: Project, plan: Plan) -> list[BrokenRule]:
    """Return the rules of a plan of `sync` that have hits, the most hit first."""
    log = Store.of(project).log
    hits_by_digest = log.hits_by_rule()
    broken = []
    for rule in plan.rules:
        lesson = rule.lesson
        if hits := hits_by_digest.pop(lesson.digest, 0):  # `pop`, so that a repeated rule is listed once
            checks = check_ids(rule, plan, log)
            command = None if checks else _command(rule)
            text = fields.summary(lesson.text)
            broken.append(BrokenRule(lesson.file, lesson.line, text, hits, checks, command))
    return sorted(broken, key=lambda rule: -rule.hits)


def check_ids(rule: PlannedRule, plan: Plan, log: Log) -> list[str]:
    """Return the ids of a rule's checks that still exist, whichever command made them."""
    digest = rule.lesson.digest
    from_sync = rule.entry.checks
    # The lock does not list these, but each check's file has the digest of its rule.
    from_promote = [check.id for check in plan.checks.values() if check.lesson_digest == digest]
    from_mining = log.mined_check_ids(rule_id(digest))
    all_ids = dict.fromkeys([*from_sync, *from_promote, *from_mining])
    return [check_id for check_id in all_ids if check_id in plan.checks]


def _command(rule: PlannedRule) -> str:
    """Return the command to try next for a rule that has no check."""
    check_files_are_gone = bool(rule.entry.checks)  # the lock lists checks, though the rule has none
    if rule.entry.reason == NEW_RULE or check_files_are_gone:
        return "tacitlint sync"
    if rule.entry.by_model:  # even a model made no check, so a person has to write one
        return "tacitlint try --help"
    return "tacitlint sync --draft"
