"""Replay checks over past commits."""

from typing import NamedTuple

from tacitlint.core import diff, progress
from tacitlint.core.finding import Finding
from tacitlint.core.git import Commit, Git
from tacitlint.lint import engine
from tacitlint.lint.check import COMMAND, CheckSet


class Backtest(NamedTuple):
    commits: int
    flagged: dict[str, list[tuple[Commit, list[Finding]]]]  # by check, newest first
    problems: list[str]


def run(checks: CheckSet, git: Git, count: int) -> Backtest:
    checks = checks.with_checks(check for check in checks.checks if check.judges != COMMAND)
    commits = git.history(count)
    if git.is_shallow():  # its oldest commit only seems to add every file
        commits = [commit for commit in commits if commit.parents]
    result = Backtest(len(commits), {check.id: [] for check in checks.checks}, list(checks.problems))
    for commit in progress.track(commits if checks.checks else [], len(commits), "Replaying commits"):
        parents = commit.parents or [git.empty_tree()]
        verdict = engine.judge(
            checks, [diff.between(git, base, commit.id, checks.covering) for base in parents]
        )
        result.problems.extend(problem for problem in verdict.problems if problem not in result.problems)
        for name in {finding.check for finding in verdict.findings}:
            result.flagged[name].append((commit, [own for own in verdict.findings if own.check == name]))
    return result
