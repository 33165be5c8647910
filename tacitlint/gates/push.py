"""The push gate: judge the commits of each pushed ref that no remote has yet."""

import os
from collections.abc import Collection, Sequence
from typing import NamedTuple

from tacitlint.core import block_log
from tacitlint.core.finding import Finding, Verdict
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.gates import before, branches, commits
from tacitlint.lint.check import COMMAND, CheckSet

# Refs whose commits hold data about the repository, and not its source.
_METADATA_REFS = ("refs/notes/", "refs/meta/")
# The options of `git rev-list` that select the remotes' main branches, which other branches start from and merge.
_TRUNKS = [f"--remotes=*/{name}" for name in ("HEAD", "main", "master", "trunk", "develop", "dev")]


class Update(NamedTuple):
    """One ref of a push."""

    local: str  # the revision that is pushed
    remote: str  # what the remote's ref points to now, or "" if that is not known
    ref: str  # the name of the remote's ref, or "" if that is not known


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
                updates.append(Update(local_id, remote_id, remote_ref))
    return updates


def updates_from_pre_commit() -> list[Update]:
    """Read the push from the pre-commit framework's variables.

    The framework names only one ref. When a root commit is pushed, it gives the branch but no range.
    """
    ref = os.environ.get("PRE_COMMIT_REMOTE_BRANCH", "")
    if not holds_source(ref):
        return []
    tip = os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH") or "HEAD"
    return [Update(local=tip, remote=os.environ.get("PRE_COMMIT_FROM_REF", ""), ref=ref)]


def judge(checks: CheckSet, git: Git, updates: Sequence[Update], skipped: Collection[str] = ()) -> Verdict:
    """Return the findings that are new in the pushed commits, compared with what the remotes already have."""
    # The value is None for a new ref, whose id is all zeros, and for a commit that has not been fetched.
    remote_tip_of = {update: git.resolve_commit(update.remote) for update in updates if update.remote}
    on_any_remote = ["--remotes", *filter(None, remote_tip_of.values())]
    tips_by_update = {
        update: (git.resolve_commit(update.local), remote_tip_of.get(update)) for update in updates
    }

    # Run the checks that apply on every branch. A branch and its tags often push the same commit: judge it once.
    general_checks = checks.with_checks(check for check in checks.checks if not check.branches)
    verdicts = [
        _judge_ref(general_checks, git, tip, overwritten, on_any_remote, skipped)
        for tip, overwritten in dict.fromkeys(tips_by_update.values())
    ]
    applied_ids = general_checks.ids

    # Run the checks that are limited to some branches.
    for update, (tip, overwritten) in tips_by_update.items():
        branch_checks = _checks_for_branch_of(update, checks, git)
        if branch_checks.checks:
            applied_ids |= branch_checks.ids
            old = _old_for_branch_checks(git, tip, overwritten, on_any_remote)
            verdicts.append(_judge_ref(branch_checks, git, tip, overwritten, old, skipped))
    return _combine(verdicts, checks.named(sorted(applied_ids)))


def _old_for_branch_checks(
    git: Git, tip: str | None, overwritten: str | None, on_any_remote: list[str]
) -> list[str]:
    """Return what is old for the checks that have `branches`, when a push moves a ref from `overwritten` to `tip`."""
    if overwritten and tip and git.is_ancestor(overwritten, tip):
        # A fast-forward. These checks did not run on the commits that were pushed to other branches, so only the
        # commits of this branch and of the main branches are old.
        return [overwritten, *_TRUNKS]
    # A new or rebased branch. Don't blame it for the commits of the branch that it starts from.
    return on_any_remote


def _checks_for_branch_of(update: Update, checks: CheckSet, git: Git) -> CheckSet:
    """Return the checks whose `branches` cover the branch that is pushed to. There are none for a tag.

    If the remote's ref is not known, the branch that is checked out is used.
    """
    limited = checks.with_checks(
        check for check in checks.checks if check.branches and check.judges != COMMAND
    )
    if not update.ref:
        return branches.for_worktree(limited, git.root)
    branch = branches.of_pushed_ref(update.ref)
    return limited.on_branch(branch) if branch else limited.with_checks([])


def _judge_ref(
    checks: CheckSet,
    git: Git,
    tip: str | None,
    overwritten: str | None,
    old: Sequence[str],
    skipped: Collection[str],
) -> Verdict:
    """Return the findings that are new since `old`, in a push that moves a ref from `overwritten` to `tip`.

    `old` holds commits, or options of `git rev-list` such as `--remotes`.
    """
    if tip is None:  # the ref is being deleted, or is a tag of something that is not a commit
        return Verdict()
    bases = before.bases(git, tip, old)
    is_already_pushed = bases == [tip]
    if is_already_pushed:
        return Verdict()
    # The remote's tip is not among the bases in a forced push, or if `old` has a newer ancestor of `tip`.
    replaced = [overwritten] if overwritten and overwritten not in bases else []
    return commits.judge_commits(checks, git, bases, tip, replaced, skipped)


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
        message_count=sum(verdict.message_count for verdict in verdicts),
    )
