"""The Stop gate: judge what the agent has changed in its session, whichever tool it used.

The agent is blamed for a finding only if it is in none of these: the working tree at the start of the
session or of the turn, the commits that the agent built on, and other branches and stashes.
"""

import math
import os
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from tacitlint.core import diff
from tacitlint.core.change import Change, FileChange
from tacitlint.core.finding import Finding, Verdict
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.core.session import Baseline, Session
from tacitlint.gates import baseline, skips
from tacitlint.gates.tamper import configuration, weakening
from tacitlint.lint import load_checks
from tacitlint.lint.check import STATE, WHOLE_CHANGE, CheckSet
from tacitlint.lint.engine import Engine


class Review(NamedTuple):
    checks: CheckSet
    verdict: Verdict
    weakened_files: list[str]  # checks and settings that were changed without asking the user


def review(project: Project, session: Session) -> Review:
    """Judge the session's work on a project, and mark the turn as ended."""
    checks = load_checks.load(project)
    git = baseline.snapshot(project, session)  # a scratch copy, whose index holds the present working tree
    start = baseline.load(project, session, git)
    session_commits = baseline.session_commits(git, start)
    base_commits = baseline.base_commits(git, session_commits)  # those that the session built on

    def is_relevant(path: str) -> bool:
        return bool(checks.covering(path)) or configuration.is_configuration_file(project, path)

    # One change from each base to that index. The engine keeps what is new in all of them.
    bases = _bases(git, start, base_commits)
    changes = [diff.between(git, base, target=diff.INDEX, wanted=is_relevant) for base in bases]
    verdict = Engine().judge(checks, changes, skipped=_skipped_checks(git, base_commits))

    fetched_refs = [tip for tip in git.tips("refs/remotes") if tip not in session_commits]
    other_refs = start.other_refs + fetched_refs
    any_change = changes[0]  # they all lead to the same working tree
    old_findings = _findings_from_other_refs(verdict.findings, checks, any_change, git, other_refs)
    old_findings |= _findings_in_untouched_files(verdict.findings, project, start)
    verdict = verdict._replace(findings=[f for f in verdict.findings if f not in old_findings])

    baseline.end_turn(project, session)
    weakened_files = weakening.find(project, session, git, changes, base_commits)
    return Review(checks, verdict, weakened_files)


def take_findings_to_send_back(review: Review, session: Session) -> list[Finding]:
    """Return the findings that the agent must still fix, and mark them so that none is sent twice.

    These are the errors, and also the warnings of checks on a whole change, which no earlier gate could show.
    """
    whole_change_checks = {check.id for check in review.checks.judging(WHOLE_CHANGE).checks}
    occurrences: Counter[tuple[str, str, str]] = Counter()
    to_send_back = []
    for finding in review.verdict.findings:
        if not finding.blocks and finding.check not in whole_change_checks:
            continue
        # `identity` is the matched code, which stays the same when it moves to another line. Findings with
        # the same key are told apart by numbering them.
        key = (finding.check, finding.path, finding.identity)
        occurrences[key] += 1
        is_first_time = session.finding_was_sent_back(*key, occurrences[key]).set_if_unset()
        if is_first_time:
            to_send_back.append(finding)
    return to_send_back


def _bases(git: Git, start: Baseline, base_commits: list[str]) -> list[str]:
    """Return the trees and commits against which a finding must be new."""
    if not start.trees:  # no snapshot of the working tree was taken
        return base_commits
    # In a repository with no commit, `base_commits` holds only the empty tree. Leave that out, since the
    # snapshots in `start.trees` show better what was already there.
    real_commits = [commit for commit in base_commits if git.resolve_commit(commit)]
    return list(dict.fromkeys(start.trees + real_commits))


def _skipped_checks(git: Git, base_commits: list[str]) -> set[str]:
    """Return the checks that the environment or a trailer in the session's commits skips."""
    skipped = skips.ids_from_environment()
    if head := git.resolve_commit("HEAD"):
        skipped |= skips.ids_from_trailers(git, head, base_commits)
    return skipped


def _findings_from_other_refs(
    findings: Sequence[Finding], checks: CheckSet, change: Change, git: Git, refs: list[str]
) -> set[Finding]:
    """Return the findings that already exist on another branch or in a stash.

    `git checkout BRANCH -- FILE` and `git stash pop` bring those into the working tree without a commit.
    """
    old_findings = set()
    for file in change.files:
        findings_in_file = [finding for finding in findings if finding.path == file.path]
        if not findings_in_file:
            continue
        counts_here = _count_findings(checks, file.path, file.after)
        for other_version in git.versions(file.path, refs):
            counts_there = _count_findings(checks, file.path, other_version)
            for finding in findings_in_file:
                key = (finding.check, finding.identity)
                # With more copies here than in the other version, the agent added some. A count of 0 means
                # that the finding is of a sort that `_count_findings` leaves out, so it cannot be compared.
                if 0 < counts_here[key] <= counts_there[key]:
                    old_findings.add(finding)
    return old_findings


def _count_findings(checks: CheckSet, path: str, text: str | None) -> Counter[tuple[str, str]]:
    """Return how often a text has each finding, by the check and the finding's `identity`, its matched code.

    Findings about a change rather than the text, and those with no identity, are left out.
    """
    as_new_file = Change([FileChange(path=path, former_path=path, before=None, after=text)])
    findings = Engine().judge(checks.judging(STATE), [as_new_file]).findings
    return Counter((finding.check, finding.identity) for finding in findings if finding.identity)


def _findings_in_untouched_files(
    findings: Sequence[Finding], project: Project, start: Baseline
) -> set[Finding]:
    """Return the findings in files that were last modified before the session started.

    This is only for a worktree that the session entered later. It has no snapshot to compare with, so only
    modification times show which files the agent left alone.
    """
    if start.trees or start.start_time == math.inf:  # there is a snapshot, or the start time is unknown
        return set()
    untouched = set()
    for finding in findings:
        path = f"{project.root}/{finding.path}"
        if finding.is_about_whole_file:  # it is never assumed to be old here
            continue
        if os.path.exists(path) and os.path.getmtime(path) < start.start_time:
            untouched.add(finding)
    return untouched
