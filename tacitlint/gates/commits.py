"""The commit and CI gates: what is new in the index, in a range of commits, or in the working tree."""

import re
from collections.abc import Collection, Iterable, Sequence

from tacitlint.core import block_log, diff, working_tree
from tacitlint.core.change import Change
from tacitlint.core.errors import UserError
from tacitlint.core.finding import Finding, Verdict
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.gates import before, branches, changed_checks, check_age, messages, skips
from tacitlint.lint.check import MESSAGE, CheckSet

# The all-zero id, which CI gives as the previous commit of a branch's first push.
_NULL_COMMIT_REGEX = "0{40,64}"


def judge(
    checks: CheckSet, git: Git, bases: Sequence[str], target: str | None, skipped: Collection[str] = ()
) -> Verdict:
    """Return the findings in `target`, a revision or `diff.INDEX`, that are in none of `bases`.

    The findings of the checks that `skipped` or TACITLINT_SKIP names count as waived.
    """

    def change_from(base: str) -> Change:
        return diff.between(git, base, target, wanted=checks.covering)

    return before.judge(checks, git, bases, change_from, skips.ids_from_environment() | set(skipped))


def judge_staged(checks: CheckSet, git: Git, branch: str | None = None) -> Verdict:
    """Return what a commit of the index would add, on `branch` or else on the one that is checked out."""
    checks = checks.on_branch(branch) if branch else branches.for_worktree(checks, git.root)
    return judge(checks, git, bases=before.bases_of_next_commit(git), target=diff.INDEX)


def judge_staged_and_record(checks: CheckSet, project: Project, branch: str | None) -> Verdict:
    """Run the commit gate: judge the index, and put the verdict in the block log."""
    verdict = judge_staged(checks, Git(project.root), branch)
    block_log.record(project, "commit", verdict)
    return verdict


def judge_range(checks: CheckSet, git: Git, from_ref: str, to_ref: str, branch: str | None = None) -> Verdict:
    """Return what is new in `to_ref` since its merge base with `from_ref`. `branch` is where the commits go."""
    tip = _resolve(git, to_ref)
    checks = branches.for_range(checks, git, to_ref, branch)
    return judge_commits(checks, git, _bases(git, from_ref, tip), tip, is_pull_request=True)


def judge_commits(
    checks: CheckSet,
    git: Git,
    bases: Sequence[str],
    tip: str,
    replaced: Sequence[str] = (),
    skipped: Collection[str] = (),
    is_pull_request: bool = False,
) -> Verdict:
    """Return what the commits from `bases` to `tip` add.

    The findings of the checks that their trailers, `skipped` or TACITLINT_SKIP name count as waived.
    `replaced` are the commits that a forced push overwrites. A finding that a replaced commit has is not new.
    With `is_pull_request`, `tip` may be the merge commit that a host such as GitHub makes to test a pull request.
    """
    all_skipped = skips.ids_from_environment() | skips.ids_from_trailers(git, tip, bases) | set(skipped)

    def judge_since(some_checks: CheckSet, extra_bases: Sequence[str]) -> Verdict:
        """Judge the files and the messages of the range, with `extra_bases` counting as old too."""
        old = [*extra_bases, *bases]
        verdicts = [judge(some_checks, git, [*old, *replaced], target=tip, skipped=all_skipped)]
        if some_checks.judging(MESSAGE).checks:
            last_commit = _tip_of_pull_request(git, tip, bases) if is_pull_request else tip
            verdicts.append(messages.judge_commits(some_checks, git, last_commit, old, replaced, all_skipped))
        return total(verdicts)

    return _judge_by_age(checks, git, bases, tip, judge_since)


def _judge_by_age(
    checks: CheckSet, git: Git, bases: Sequence[str], tip: str, judge_since: changed_checks.Judge
) -> Verdict:
    """Return the verdict of `judge_since` on a range, taking into account when each check was written.

    A finding is left out if its code is older than its check, or if the check allowed the code at the time.
    """
    groups = check_age.group_by_age(checks, git, bases, tip)
    verdict = total(judge_since(group.checks, group.last_commits) for group in groups)
    return changed_checks.spare_earlier_code(verdict, checks, git, bases, tip, judge_since)


def _tip_of_pull_request(git: Git, tip: str, bases: Sequence[str]) -> str:
    """Return the pull request's last commit if `tip` merges a pull request into one of `bases`, or else `tip`.

    Seen from that merge, the pull request's messages would be left out as merged in from other authors.
    """
    match git.history(count=1, tip=tip)[0].parents:
        case [first_parent, second_parent] if first_parent in bases:
            return second_parent
    return tip


def judge_working_tree(checks: CheckSet, git: Git, from_ref: str) -> Verdict:
    """Return what is new in the working tree since the merge base of HEAD and `from_ref`.

    Unlike `judge_range`, this does not judge the commits' messages.
    """
    tip = _resolve(git, "HEAD")
    checks = branches.for_range(checks, git, "HEAD")
    bases = _bases(git, from_ref, tip)
    dirty_paths = git.dirty_paths()

    def change_from(base: str) -> Change:
        paths = {*git.changed_paths(base, tip), *dirty_paths}
        return working_tree.change_from(git, base, paths, wanted=checks.covering)

    skipped = skips.ids_from_environment() | skips.ids_from_trailers(git, tip, bases)

    def judge_since(some_checks: CheckSet, extra_bases: Sequence[str]) -> Verdict:
        return before.judge(some_checks, git, [*extra_bases, *bases], change_from, skipped)

    return _judge_by_age(checks, git, bases, tip, judge_since)


def total(verdicts: Iterable[Verdict]) -> Verdict:
    """Join the verdicts that different checks gave on the same commits."""
    parts = list(verdicts)
    return Verdict(
        findings=sorted((finding for part in parts for finding in part.findings), key=Finding.sort_key),
        waived=sorted((finding for part in parts for finding in part.waived), key=Finding.sort_key),
        problems=list(dict.fromkeys(problem for part in parts for problem in part.problems)),
        file_count=max(part.file_count for part in parts),
        check_count=sum(part.check_count for part in parts),
        binary_files=max(part.binary_files for part in parts),
        message_count=max(part.message_count for part in parts),
        failed_checks=sorted({check_id for part in parts for check_id in part.failed_checks}),
    )


def _bases(git: Git, from_ref: str, tip: str) -> list[str]:
    """Return the commits that `tip` is compared with in the range from `from_ref`."""
    if not re.fullmatch(_NULL_COMMIT_REGEX, from_ref):
        return before.bases(git, tip, old=[_resolve(git, from_ref)])
    # This is the first push of a branch, so compare with all the remote branches but the pushed one. If several
    # are at `tip`, it makes no difference which of them is excluded.
    exclusions = [f"--exclude={name}" for name in git.remote_branches_at(tip)[:1]]
    exclusions.append("--exclude=*/HEAD")  # `origin/HEAD` may be another name for the pushed branch
    return before.bases(git, tip, old=[*exclusions, "--remotes"])


def _resolve(git: Git, ref: str) -> str:
    """Return the commit that `ref` names, or raise a UserError that says how to get it."""
    if commit := git.resolve_commit(ref):
        return commit
    if git.is_shallow():
        raise before.shallow_clone_error(f"the history back to `{ref}`")
    raise UserError(f"`{ref}` is not a commit here. Check it, or fetch it.")
