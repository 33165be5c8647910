"""What the checks that are to be copied find in the project's tree and in its history."""

from collections.abc import Sequence
from typing import NamedTuple

from tacitlint.core import progress
from tacitlint.core.diff import working_files
from tacitlint.core.errors import UserError
from tacitlint.core.finding import Finding
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.lint import backtest, check_format, load_checks, overrides, unread_scripts
from tacitlint.lint.backtest import FlaggedCommit
from tacitlint.lint.check import Check, CheckSet
from tacitlint.lint.engine import Engine
from tacitlint.packs.plan import Copy, Plan

_COMMITS = 200


class Effect(NamedTuple):
    """What one check finds in the project."""

    check: Check  # with the project's override
    file_count: int  # how many files it covers
    matches: list[Finding]  # in the working tree
    flagged: list[FlaggedCommit]  # newest first


class Preview(NamedTuple):
    effects: dict[str, Effect]  # of each check that is added or changed, by id
    # The same effects, without what the project's present copies already flag at least as severely.
    new_effects: dict[str, Effect]
    commit_count: int  # how many were replayed
    problems: list[str]  # what the added or changed checks could not check


class _Results(NamedTuple):
    effects: dict[str, Effect]
    commit_count: int
    problems: list[str]


def preview_plans(project: Project, plans: Sequence[Plan]) -> Preview:
    """Run each check that the plans would write, and compare its findings with those of the copy it replaces."""
    steps = [step for plan in plans for step in plan.steps if step.to_write]
    offered_checks = [_load(project, step.offered) for step in steps if step.offered]
    offered = _run_checks(project, offered_checks)
    present_checks = _load_valid(project, [step.present for step in steps if step.present])
    present = _run_checks(project, present_checks)
    new_effects = {
        check_id: _new_part_of(effect, former=present.effects.get(check_id))
        for check_id, effect in offered.effects.items()
    }
    return Preview(offered.effects, new_effects, offered.commit_count, offered.problems)


def _load(project: Project, copy: Copy) -> Check:
    """Return a copy as a check, with the project's override. Raise a UserError if either is invalid."""
    check = check_format.load(copy.file, copy.text.encode("utf-8", "surrogateescape"))
    return overrides.apply(check, project.settings)


def _load_valid(project: Project, copies: list[Copy]) -> list[Check]:
    """Return the copies as checks, skipping any that do not load.

    A broken copy must not stop the update, which may repair it.
    """
    checks = []
    for copy in copies:
        try:
            checks.append(_load(project, copy))
        except UserError:
            continue
    return checks


def _run_checks(project: Project, checks: list[Check]) -> _Results:
    """Run checks on the working tree and on the latest commits. A check that is switched off finds nothing."""
    if not checks:
        return _Results(effects={}, commit_count=0, problems=[])
    enabled = CheckSet([check for check in checks if check.severity.runs], load_checks.exempt_files(project))
    paths = [path for path in working_files(project) if not enabled.exempts(path)]
    verdict = Engine(progress=progress.track).scan(enabled, project.root, paths)
    problems = [*verdict.problems, *unread_scripts.notices(enabled.checks, paths)]

    flagged_by_check = {}
    commit_count = 0
    if project.git_dir:
        replay = backtest.run(enabled, Git(project.root), _COMMITS)
        flagged_by_check = replay.flagged
        commit_count = replay.commit_count
        problems += replay.problems

    effects = {}
    for check in checks:
        effects[check.id] = Effect(
            check,
            file_count=sum(check.covers(path) for path in paths),
            matches=[finding for finding in verdict.findings if finding.check == check.id],
            flagged=flagged_by_check.get(check.id, []),
        )
    return _Results(effects, commit_count, problems)


def _new_part_of(effect: Effect, former: Effect | None) -> Effect:
    """Return an effect without what the check's former version already flagged at least as severely."""
    if former is None or former.check.severity.strength < effect.check.severity.strength:
        return effect
    known_lines = {(finding.path, finding.line) for finding in former.matches}
    known_commits = {flagged.commit.id for flagged in former.flagged}
    return effect._replace(
        matches=[finding for finding in effect.matches if (finding.path, finding.line) not in known_lines],
        flagged=[flagged for flagged in effect.flagged if flagged.commit.id not in known_commits],
    )
