"""The push gate: judge the commits of each pushed ref that no remote has yet."""

import os
from collections.abc import Collection, Sequence
from typing import NamedTuple

from tacitlint.core import block_log
from tacitlint.core.finding import Finding, Verdict
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.gates import before, commits
from tacitlint.lint.check import COMMAND, CheckSet

# Refs whose commits hold data about the repository, and not its source.
_METADATA_REFS = ("refs/notes/", "refs/meta/")


class Update(NamedTuple):
    """One ref of a push."""

    local: str  # the revision that is pushed
    remote: str = ""  # what the remote's ref points to now, if that is known


def holds_source(remote_ref: str) -> bool:
    """True for a branch or a tag, but not for a ref of metadata such as `refs/notes/commits`."""
    return not remote_ref.startswith(_METADATA_REFS)


def from_git_hook(stdin: str) -> list[Update]:
    """Return the updates that git lists for its pre-push hook, without those of metadata refs."""
    updates = []
    for line in stdin.splitlines():
        # Each line is "<local ref> <local id> <remote ref> <remote id>". Read it from the end, since the
        # local ref may hold spaces, as in `HEAD@{1 day ago}`.
        match line.split():
            case [_, *_, local_id, remote_ref, remote_id] if holds_source(remote_ref):
                updates.append(Update(local_id, remote_id))
    return updates


def updates_from_pre_commit() -> list[Update]:
    """Read the push from the pre-commit framework's variables.

    The framework names only one ref. When a root commit is pushed, it gives the branch but no range.
    """
    if not holds_source(os.environ.get("PRE_COMMIT_REMOTE_BRANCH", "")):
        return []
    tip = os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH") or "HEAD"
    return [Update(local=tip, remote=os.environ.get("PRE_COMMIT_FROM_REF", ""))]


def judge(checks: CheckSet, git: Git, updates: Sequence[Update], skipped: Collection[str] = ()) -> Verdict:
    """Return the findings that are new in the pushed commits, compared with what the remotes already have."""
    remote_tip_of = {update: git.resolve_commit(update.remote) for update in updates if update.remote}
    # The all-zero id of a new ref names no commit, and nor does one that has not been fetched.
    remote_tips = list(filter(None, remote_tip_of.values()))
    # A branch and its tags often bring the same commit, which is judged once.
    pushes = dict.fromkeys(
        (git.resolve_commit(update.local), remote_tip_of.get(update)) for update in updates
    )
    verdicts = []
    for tip, overwritten in pushes:
        if tip is None:  # the ref is being deleted, or is a tag of something that is not a commit
            continue
        bases = before.bases(git, tip, old=["--remotes", *remote_tips])
        is_already_pushed = bases == [tip]
        if not is_already_pushed:
            # Only in a forced push is the remote's tip not among the bases.
            replaced = [overwritten] if overwritten and overwritten not in bases else []
            verdicts.append(commits.judge_commits(checks, git, bases, tip, replaced, skipped))
    return _combine(verdicts, checks)


def judge_and_record(checks: CheckSet, project: Project, updates: Sequence[Update]) -> Verdict:
    """Run the push gate: judge the updates, and put the verdict in the block log."""
    verdict = judge(checks, Git(project.root), updates)
    block_log.record(project, "push", verdict)
    return verdict


def _combine(verdicts: Sequence[Verdict], checks: CheckSet) -> Verdict:
    """Merge the verdicts on the pushed refs into one. A finding that several refs share is listed once."""
    findings: list[Finding] = []
    waived: list[Finding] = []
    problems = list(checks.problems)  # broken checks are reported even if there was nothing to judge
    for verdict in verdicts:
        findings += verdict.findings
        waived += verdict.waived
        problems += verdict.problems
    return Verdict(
        findings=list(dict.fromkeys(findings)),
        waived=list(dict.fromkeys(waived)),
        problems=list(dict.fromkeys(problems)),
        file_count=sum(verdict.file_count for verdict in verdicts),
        check_count=sum(check.judges != COMMAND for check in checks.checks),  # how many apply to a push
        binary_files=sum(verdict.binary_files for verdict in verdicts),
    )
