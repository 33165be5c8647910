"""The push gate: what each pushed ref has that no remote has yet."""

import os
from collections.abc import Collection, Sequence
from typing import NamedTuple

from tacitlint.core.finding import Verdict
from tacitlint.core.git import Git
from tacitlint.gates import commits
from tacitlint.lint.check import COMMAND, CheckSet


class Update(NamedTuple):
    local: str
    remote: str = ""


def from_git_hook(stdin: str) -> list[Update]:
    return [Update(words[-3], words[-1]) for line in stdin.splitlines() if len(words := line.split()) >= 4]


def from_pre_commit() -> list[Update]:
    """The framework names one ref only, and no range when a root commit is pushed."""
    tip = os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH") or "HEAD"
    return [Update(tip, os.environ.get("PRE_COMMIT_FROM_REF", ""))]


def judge(checks: CheckSet, git: Git, updates: Sequence[Update], skipped: Collection[str] = ()) -> Verdict:
    verdicts, pushed = [], [tip for update in updates if update.remote and (tip := git.commit(update.remote))]
    # A deletion, or a tag of something that is no commit, has no tip.
    for tip in dict.fromkeys(filter(None, (git.commit(update.local) for update in updates))):
        if bases := git.unpushed_bases(tip, pushed):
            waived = commits.skipped_by_trailer(git, tip, bases) | set(skipped)
            verdicts.append(commits.judge(checks, git, bases, tip, waived))
    return Verdict(
        findings=list(dict.fromkeys(finding for verdict in verdicts for finding in verdict.findings)),
        waived=list(dict.fromkeys(finding for verdict in verdicts for finding in verdict.waived)),
        problems=list(dict.fromkeys([*checks.problems, *(own for v in verdicts for own in v.problems)])),
        files=sum(verdict.files for verdict in verdicts),
        checks=sum(check.judges != COMMAND for check in checks.checks),
        binary=sum(verdict.binary for verdict in verdicts),
    )
