"""Replay checks over past commits."""

from collections import Counter
from typing import NamedTuple

from tacitlint.core import diff, progress
from tacitlint.core.errors import UserError
from tacitlint.core.finding import Finding
from tacitlint.core.git import Commit, Git
from tacitlint.lint.check import COMMAND, CheckSet
from tacitlint.lint.engine import Engine


class Backtest(NamedTuple):
    commits: int
    flagged: dict[str, list[tuple[Commit, list[Finding]]]]  # by check, newest first
    in_scope: Counter[str]  # by check, the commits that changed a file in its scope
    problems: list[str]


def recent_commits(git: Git, count: int) -> list[Commit]:
    commits = git.history(count)
    if git.is_shallow():  # its oldest commit only seems to add every file
        return [commit for commit in commits if commit.parents]
    return commits


def run(checks: CheckSet, git: Git, count: int) -> Backtest:
    """Replay all the checks over the latest commits, in one pass. A commit that cannot be read is named."""
    checks = checks.with_checks(check for check in checks.checks if check.judges != COMMAND)
    commits = recent_commits(git, count)
    flagged: dict[str, list[tuple[Commit, list[Finding]]]] = {check.id: [] for check in checks.checks}
    in_scope: Counter[str] = Counter()
    problems = list(checks.problems)
    for commit in progress.track(commits if checks.checks else [], len(commits), "Replaying commits"):
        parents = commit.parents or [git.empty_tree()]
        try:
            changes = [diff.between(git, parent, commit.id, checks.covering) for parent in parents]
            verdict = Engine().judge(checks, changes)
        except UserError as error:
            problems.append(f"commit {commit.id[:9]} was not replayed: {error}")
            continue
        problems += verdict.problems
        in_scope.update({check.id for file in changes[0].files for check in checks.covering(file.path)})
        for name in {finding.check for finding in verdict.findings}:
            flagged[name].append((commit, [finding for finding in verdict.findings if finding.check == name]))
    return Backtest(len(commits), flagged, in_scope, list(dict.fromkeys(problems)))
