"""Run the checks on a repository's past, in two ways.

- The samples are a few commits spread over the last year. All their files are checked, to show a trend. Only state
  checks are used for this: checks that judge a file's text by itself, and not a change or a command.
- The replay judges what each of the latest commits changed, to show which commits would have been flagged.

A version is one file with one content. Many commits share a version, which is checked only once.
"""

import functools
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tacitlint.core.errors import UserError
from tacitlint.core.finding import Finding
from tacitlint.core.git import Commit, Git
from tacitlint.core.units import SECONDS_PER_DAY
from tacitlint.lint import backtest, replay, versions
from tacitlint.lint.backtest import Backtest
from tacitlint.lint.check import STATE, Check, CheckSet
from tacitlint.lint.run_checks import NOT_FETCHED_CAUSE
from tacitlint.lint.versions import Results, Version
from tacitlint.report import version_cache
from tacitlint.report.figures import Count

_SAMPLES = 13  # how many. They are about a month apart, if the work was steady
_SAMPLED_SECONDS = 365 * SECONDS_PER_DAY


_Covering = Callable[[str], list[Check]]  # gives the checks that cover a path


class _Tree(NamedTuple):
    versions: list[Version]  # the files of a commit that a check covers
    problem: str = ""  # why git could not list them


class History(NamedTuple):
    """What some checks find in the history of HEAD."""

    samples: list[Commit]  # oldest first, and ending with HEAD
    old_findings: list[dict[str, Count]]  # for each sample, the count of each state check, by the check's id
    checks_without_files: set[str]  # the ids of the checks that should cover a file of HEAD, and do not
    waived: list[Finding]  # in HEAD's files
    backtest: Backtest
    problems: list[str]


def read(checks: CheckSet, git: Git, commits_to_replay: int, cache_name: str) -> History:
    """Return what the checks find in the samples and in the replay. The caller must remove the checks' fixes.

    The findings in each version are cached under `cache_name`, for the next report.
    """
    state_checks = checks.judging(STATE)
    covering = functools.cache(state_checks.covering)  # most paths are in every sample
    samples = _samples(git)
    trees = [_tree(git, sample, covering) for sample in samples]

    versions_to_check = {version for tree in trees for version in tree.versions}
    if state_checks.checks:
        # Add the versions that the replay needs. The replay could check them, but would not cache the results.
        versions_to_check.update(_changed_versions(git, commits_to_replay, covering))
    results = version_cache.check(state_checks, git, versions_to_check, cache_name)
    replayed = backtest.run(checks, git, commits_to_replay, known=results)

    results_at_head = [results[version] for version in trees[-1].versions if version in results]
    missing_versions = versions_to_check - results.keys()  # git lacks their content
    problems = [
        *_missing_problems(missing_versions),
        *_problems_in_samples(trees, results),
        *replayed.problems,
    ]
    return History(
        samples,
        old_findings=[_count_findings(state_checks, tree, results) for tree in trees],
        checks_without_files=_checks_without_files(checks, git),
        waived=[finding for result in results_at_head for finding in result.findings if finding.is_waived],
        backtest=replayed,
        problems=[_without_lfs_advice(problem) for problem in problems],
    )


def _checks_without_files(checks: CheckSet, git: Git) -> set[str]:
    """Return the ids of the checks that are meant to cover some file, but cover no file of HEAD."""
    paths = [path for path in git.files("HEAD") if not checks.exempts(path)]
    expecting = [check for check in checks.about_files().checks if check.expects_files]
    return {check.id for check in expecting if not any(map(check.covers, paths))}


def _samples(git: Git) -> list[Commit]:
    """Return evenly spaced commits of the main line in the year up to HEAD, oldest first.

    The year is counted back from HEAD's date, so that the report is the same on whatever day it is run.
    """
    (head,) = git.history(count=1)
    commits = git.mainline(since=max(head.commit_time - _SAMPLED_SECONDS, 0))[::-1]
    if len(commits) <= _SAMPLES:
        return commits
    last_index, gaps = len(commits) - 1, _SAMPLES - 1
    return [commits[last_index * step // gaps] for step in range(_SAMPLES)]


def _tree(git: Git, commit: Commit, covering: _Covering) -> _Tree:
    """Return the files of a commit that some check covers, or why git could not list them."""
    try:
        entries = [entry for entry in git.tree(commit.id) if not entry.is_submodule]
    except UserError as error:
        return _Tree(versions=[], problem=f"The files of commit {commit.id} were not listed: {error}")
    return _Tree([Version(entry.path, entry.blob_id) for entry in entries if covering(entry.path)])


def _changed_versions(git: Git, count: int, covering: _Covering) -> Iterator[Version]:
    """Yield the covered files that the latest `count` commits changed, as they were before and after.

    A commit with no parent is left out, and so the replay has to check its files.
    """
    commits = [commit for commit in backtest.recent_commits(git, count) if commit.parents]
    for entries in replay.read_diffs(git, commits).values():
        for version in [*versions.before(entries), *versions.after(entries)]:
            if covering(version.path):
                yield version


def _count_findings(checks: CheckSet, tree: _Tree, results: Results) -> dict[str, Count]:
    """Return the number of unwaived findings in a commit's files, by check id.

    A count is marked incomplete if the check could not run on some file.
    """
    counts: Counter[str] = Counter()
    failed_ids = checks.ids if tree.problem else set()
    for version in tree.versions:
        if version not in results:  # git lacks its content
            failed_ids.update(check.id for check in checks.covering(version.path))
            continue
        result = results[version]
        counts.update(finding.check for finding in result.findings if not finding.is_waived)
        # Skipping a binary file, such as an image, also fills `failed_checks`, but is not a failure.
        if result.problems:
            failed_ids.update(result.failed_checks)
    return {
        check_id: Count.of(counts[check_id], complete=check_id not in failed_ids) for check_id in checks.ids
    }


def _missing_problems(missing_versions: set[Version]) -> Iterator[str]:
    """Yield a single message if git lacks any versions. A partial clone lacks too many to list each."""
    if missing := sorted({version.path for version in missing_versions}):
        others = f" and of {len(missing) - 1:,} more" if len(missing) > 1 else ""
        yield (
            f"git lacks a version of {missing[0]}{others}. "
            "Use a clone made without `--filter`, or run `git fsck` if the objects are lost."
        )


def _problems_in_samples(trees: list[_Tree], results: Results) -> Iterator[str]:
    """Yield what could not be checked, the newest sample first."""
    for tree in reversed(trees):
        if tree.problem:
            yield tree.problem
        for version in tree.versions:
            if version in results:
                yield from results[version].problems


def _without_lfs_advice(problem: str) -> str:
    """Reword a problem that advises `git lfs pull`, and return any other problem unchanged.

    Pulling would not help: the report reads the files from commits, which hold only Git LFS pointers.
    """
    if NOT_FETCHED_CAUSE not in problem:
        return problem
    before_cause, _, _ = problem.partition(NOT_FETCHED_CAUSE)
    return f"{before_cause}git holds only its Git LFS pointer."
