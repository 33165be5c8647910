"""Replay checks over past commits."""

from collections import Counter, defaultdict
from typing import NamedTuple

from tacitlint.core.commit_message import Message
from tacitlint.core.finding import Finding
from tacitlint.core.git import Commit, Git
from tacitlint.lint import replay, versions
from tacitlint.lint.check import MESSAGE, CheckSet
from tacitlint.lint.engine import Engine


class FlaggedCommit(NamedTuple):
    commit: Commit
    findings: list[Finding]


class Backtest(NamedTuple):
    """The outcome of replaying checks over past commits."""

    commit_count: int  # how many were tried
    flagged: dict[str, list[FlaggedCommit]]  # by check id, newest first
    # By check id, how many commits changed a file in its scope, or had a message to judge.
    in_scope: Counter[str]
    problems: list[str]
    failed_checks: set[str]  # the ids of the checks that could not judge every commit


def recent_commits(git: Git, count: int) -> list[Commit]:
    """Return up to `count` commits that can be replayed, newest first."""
    commits = git.history(count)
    if git.is_shallow():  # a shallow clone's oldest commit has no parent, so it would seem to add every file
        return [commit for commit in commits if commit.parents]
    return commits


def recent_messages(git: Git, count: int) -> list[Message]:
    """Return the messages of the latest `count` commits, newest first, leaving out merges and bots."""
    log = git.messages("HEAD", count=count)
    return [Message(logged.text, logged.commit) for logged in log if logged.is_by_person]


def run(checks: CheckSet, git: Git, count: int, known: versions.Results | None = None) -> Backtest:
    """Replay all the checks over the latest `count` commits. An unreadable commit is reported in `problems`.

    Git does not record the branch that a commit was made on, so a check's `branches` are ignored.
    The findings have no fixes. A caller that has already run these checks on some versions of files can pass
    the results as `known`, so that those versions are not checked again.
    """
    file_checks, message_checks = checks.about_files(), checks.judging(MESSAGE)
    commits = recent_commits(git, count)
    result = Backtest(
        commit_count=len(commits),
        flagged={check.id: [] for check in [*file_checks.checks, *message_checks.checks]},
        in_scope=Counter(),
        problems=list(checks.problems),
        failed_checks=set(),
    )
    if message_checks.checks:
        _replay_messages(message_checks, git, commits, result)
    if file_checks.checks:
        judged = replay.judge_commits(file_checks, git, commits, known or {})
        for commit in commits:
            _record(commit, judged[commit.id], result)
    distinct_problems = list(dict.fromkeys(result.problems))
    return result._replace(problems=distinct_problems)


def _replay_messages(checks: CheckSet, git: Git, commits: list[Commit], result: Backtest) -> None:
    """Judge the messages that people wrote for the latest commits, and add the outcome to `result`."""
    verdict = Engine().judge_messages(checks, recent_messages(git, len(commits)))
    result.problems.extend(verdict.problems)
    result.failed_checks.update(verdict.failed_checks)
    findings_by_check_and_commit = defaultdict(list)
    for finding in verdict.findings:
        findings_by_check_and_commit[finding.check, finding.commit].append(finding)
    for check in checks.checks:
        result.in_scope[check.id] = verdict.message_count
        for commit in commits:
            if found := findings_by_check_and_commit[check.id, commit.id]:
                result.flagged[check.id].append(FlaggedCommit(commit, found))


def _record(commit: Commit, judged: replay.Judged, result: Backtest) -> None:
    """Add the outcome of judging one commit's files to `result`."""
    result.problems.extend(judged.verdict.problems)
    result.failed_checks.update(judged.verdict.failed_checks)
    result.in_scope.update(judged.checks_in_scope)  # adds one to each check's count
    findings_by_check = defaultdict(list)
    for finding in judged.verdict.findings:
        findings_by_check[finding.check].append(finding)
    for check_id, found in findings_by_check.items():
        result.flagged[check_id].append(FlaggedCommit(commit, found))
