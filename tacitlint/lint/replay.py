"""Judge many commits. The verdicts are the same as from judging each commit by itself, but come faster.

A "version" is a file's path and content, as some commits have it. The commits are taken in batches, oldest
first. The versions that a batch creates are checked once each, in parallel. Then the commits are judged in
parallel, by an engine that reuses those results. The version that a commit replaces was usually created by an
earlier commit, so little is left to check.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from tacitlint.core import diff, progress
from tacitlint.core.change import Change
from tacitlint.core.commit_message import short_id
from tacitlint.core.errors import UserError
from tacitlint.core.finding import Verdict
from tacitlint.core.git import Commit, DiffEntry, Git
from tacitlint.lint import kinds, versions, workers
from tacitlint.lint.check import STATE, CheckSet
from tacitlint.lint.engine import Engine, FileText
from tacitlint.lint.run_checks import Result
from tacitlint.lint.versions import Results, Version

_COMMITS_PER_BATCH = 100
_MAX_FINDINGS_PER_BATCH = 50_000  # bounds the memory of the results that are kept for one batch

_Diffs = Mapping[str, list[DiffEntry]]  # each commit's diff with its first parent, by the commit's id


class Judged(NamedTuple):
    """The outcome of judging one commit."""

    verdict: Verdict
    checks_in_scope: set[str]  # the ids of the checks that cover a file in the commit's first-parent diff


def judge_commits(checks: CheckSet, git: Git, commits: Sequence[Commit], known: Results) -> dict[str, Judged]:
    """Return the outcome of each commit, by its id. `commits` are newest first, and findings get no fixes.

    `known` has the results for any versions that the caller has already checked. Such results come only from
    the `STATE` checks, which judge a file's text alone and not a change to it.
    """
    checks = checks.with_checks(check.without_fix() for check in checks.checks)
    for check in checks.checks:
        kinds.get(check.kind)  # import the kind's module now, or else every forked worker would
    oldest_first = commits[::-1]
    outcomes: dict[str, Judged] = {}
    results: Results = {}
    for start in range(0, len(commits), _COMMITS_PER_BATCH):
        batch = oldest_first[start : start + _COMMITS_PER_BATCH]
        commit_range = f"commits {start + 1} to {start + len(batch)} of {len(commits)}"
        if git.is_partial_clone:
            _download(checks, git, progress.track(batch, len(batch), f"Fetching {commit_range}"))
        diffs = read_diffs(git, batch)
        # The previous batch's `results` are passed in to be reused.
        results = _results_for(checks.judging(STATE), git, diffs, known | results, f"Checking {commit_range}")
        judged = _Batch(checks, git, diffs, results).judge(batch)
        outcomes.update(progress.track(judged, len(batch), f"Replaying {commit_range}"))
    return outcomes


def read_diffs(git: Git, commits: Sequence[Commit]) -> _Diffs:
    """Return each commit's diff with its first parent. A commit that git cannot read is left out."""
    with suppress(UserError):
        return git.commit_diffs(commits)
    # Reading them all at once failed, so read one at a time.
    diffs: dict[str, list[DiffEntry]] = {}
    for commit in commits:
        with suppress(UserError):
            diffs |= git.commit_diffs([commit])
    return diffs


def _download(checks: CheckSet, git: Git, commits: Iterable[Commit]) -> None:
    """In a partial clone, download the files that the commits changed. Stop at the first error.

    Reading a commit's diff downloads its files together. Otherwise git would fetch them later, one by one or
    from many workers at once.
    """
    with suppress(UserError):
        for commit in commits:
            diff.between(git, _parents(git, commit)[0], commit.id, wanted=checks.covering)


def _parents(git: Git, commit: Commit) -> list[str]:
    return commit.parents or [git.empty_tree()]  # the first commit is compared with no files


def _results_for(checks: CheckSet, git: Git, diffs: _Diffs, known: Results, label: str) -> Results:
    """Check the versions that the diffs create, and return results for the commits to reuse.

    A result that is in `known` is taken from there. `label` is for the progress bar. A version that the diffs
    replace is checked here only if several commits replace it, as merges do. Otherwise it is cheaper to leave it
    to its one commit, which runs on the old text only the checks that find something in the new text.
    """
    entries = [entry for commit_entries in diffs.values() for entry in commit_entries]
    replaced = Counter(versions.before(entries))
    replaced_repeatedly = [version for version, count in replaced.items() if count > 1]
    candidates = [*versions.after(entries), *replaced_repeatedly]
    to_check = {version for version in candidates if checks.covering(version.path)}
    results = {version: known[version] for version in [*replaced, *to_check] if version in known}
    with suppress(UserError):  # a commit that cannot be read is reported later, when it is judged
        results |= _until_full(versions.check(checks, git, to_check - results.keys(), label))
    # Don't reuse a result with a problem. A check that times out on one file is skipped on all later files, so
    # the problem may have come from another commit.
    return {version: result for version, result in results.items() if not result.problems}


def _until_full(checked: Iterator[tuple[Version, Result]]) -> Results:
    """Collect results until the next would bring their findings over `_MAX_FINDINGS_PER_BATCH`.

    A version that is left without a result is checked later, when its commit is judged.
    """
    results = {}
    finding_count = 0
    for version, result in checked:
        finding_count += len(result.findings)
        if finding_count > _MAX_FINDINGS_PER_BATCH:
            break
        results[version] = result
    return results


class _Batch(NamedTuple):
    """Judges a batch of commits, using the diffs and results that were prepared for it."""

    checks: CheckSet
    git: Git
    diffs: _Diffs
    results: Results

    def judge(self, commits: Sequence[Commit]) -> Iterator[tuple[str, Judged]]:
        """Yield each commit's id with its outcome, in any order."""
        # The largest go first, so that the workers finish at about the same time.
        commits = sorted(commits, key=lambda commit: len(self.diffs.get(commit.id, [])), reverse=True)
        for index, outcome in workers.run_batched(self._judge, commits):
            commit = commits[index]
            if isinstance(outcome, workers.Crash):
                # Judge the commit again from this process. The engine then forks workers of its own, so a
                # crash loses only the file that caused it.
                yield commit.id, self._judge(commit)
            else:
                yield commit.id, outcome

    def _judge(self, commit: Commit) -> Judged:
        """Judge one commit against its parents. If it cannot be read, that is the verdict's problem."""
        engine = _ReplayEngine()
        changes = self._changes(commit, engine)
        try:
            first_parent_change = next(changes)
            verdict = engine.judge(self.checks, chain([first_parent_change], changes))
        except UserError as error:
            problem = f"commit {short_id(commit.id)} was not replayed: {error}"
            return Judged(Verdict(problems=[problem], failed_checks=sorted(self.checks.ids)), set())
        in_scope = {
            check.id for file in first_parent_change.files for check in self.checks.covering(file.path)
        }
        return Judged(verdict, in_scope)

    def _changes(self, commit: Commit, engine: "_ReplayEngine") -> Iterator[Change]:
        """Yield the change from each of a commit's parents, after giving the engine the results for its files."""
        parents = _parents(self.git, commit)
        for parent in parents:
            has_stored_diff = parent == parents[0] and commit.id in self.diffs
            entries = self.diffs[commit.id] if has_stored_diff else self.git.diff(parent, commit.id)
            change = diff.from_entries(self.git, parent, commit.id, entries, wanted=self.checks.covering)
            engine.learn(change, entries, self.results)
            yield change


class _ReplayEngine(Engine):
    """An engine that reuses the results passed to `learn`, instead of checking those texts again."""

    def __init__(self) -> None:
        super().__init__()
        self._results: dict[tuple[str, str], Result] = {}  # by path and text

    def learn(self, change: Change, entries: Sequence[DiffEntry], results: Results) -> None:
        """Store the results for a change's old and new texts, so that `check_texts` can look them up by text.

        `results` are keyed by version. `entries`, git's diff for the change, say which versions its files are.
        """
        texts_before = {file.former_path: file.before for file in change.files if file.before is not None}
        texts_after = {file.path: file.after for file in change.files if file.after is not None}
        for version in versions.before(entries):
            if version in results:
                self._results[version.path, texts_before[version.path]] = results[version]
        for version in versions.after(entries):
            if version in results:
                self._results[version.path, texts_after[version.path]] = results[version]

    def check_texts(self, texts: Sequence[FileText]) -> Iterator[tuple[int, Result]]:
        """Yield each text's index with its result. Only the texts that have no stored result are checked."""
        unknown_indexes = []
        for index, file in enumerate(texts):
            if result := self._results.get((file.path, file.text)):
                yield index, _only_of({check.id for check in file.checks}, result)
            else:
                unknown_indexes.append(index)
        for position, result in super().check_texts([texts[index] for index in unknown_indexes]):
            yield unknown_indexes[position], result


def _only_of(check_ids: set[str], result: Result) -> Result:
    """Return a result as it would be if only these checks had run."""
    return result._replace(
        findings=[finding for finding in result.findings if finding.check in check_ids],
        failed_checks=[check_id for check_id in result.failed_checks if check_id in check_ids],
    )
