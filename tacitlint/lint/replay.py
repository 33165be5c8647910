"""Judge many commits, with the verdicts that judging each by itself would give.

The commits are taken in batches, oldest first. Each new version of a file is checked once, on every core. Then
the commits are judged on every core, by an engine that reuses those results. A file's text before a commit was
mostly the text after an earlier one, so little is left to check.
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
_MAX_FINDINGS_PER_BATCH = 50_000  # in the results that are kept for it, which bounds their memory

_Diffs = Mapping[str, list[DiffEntry]]  # each commit's diff with its first parent, by the commit's id


class Judged(NamedTuple):
    """The outcome of judging one commit."""

    verdict: Verdict
    checks_in_scope: set[str]  # the ids of those that cover a file in which it differs from its first parent


def judge_commits(checks: CheckSet, git: Git, commits: Sequence[Commit], known: Results) -> dict[str, Judged]:
    """Return the outcome of each commit, by its id. `commits` are newest first, and findings get no fixes.

    `known` has the results of the checks on a file's state, for any versions that were checked before.
    """
    checks = checks.with_checks(check.without_fix() for check in checks.checks)
    for check in checks.checks:
        kinds.get(check.kind)  # imports it, which each of the many workers would do again
    oldest_first = commits[::-1]
    outcomes: dict[str, Judged] = {}
    results: Results = {}
    for start in range(0, len(commits), _COMMITS_PER_BATCH):
        batch = oldest_first[start : start + _COMMITS_PER_BATCH]
        which = f"commits {start + 1} to {start + len(batch)} of {len(commits)}"
        if git.is_partial_clone:
            _download(checks, git, progress.track(batch, len(batch), f"Fetching {which}"))
        diffs = read_diffs(git, batch)
        results = _results_for(checks.judging(STATE), git, diffs, known | results, f"Checking {which}")
        judged = _Batch(checks, git, diffs, results).judge(batch)
        outcomes.update(progress.track(judged, len(batch), f"Replaying {which}"))
    return outcomes


def read_diffs(git: Git, commits: Sequence[Commit]) -> _Diffs:
    """Return each commit's diff with its first parent. A commit that git cannot read is left out."""
    with suppress(UserError):
        return git.commit_diffs(commits)
    diffs: dict[str, list[DiffEntry]] = {}
    for commit in commits:
        with suppress(UserError):
            diffs |= git.commit_diffs([commit])
    return diffs


def _download(checks: CheckSet, git: Git, commits: Iterable[Commit]) -> None:
    """Have a partial clone fetch the files that the commits changed, until a fetch fails.

    Otherwise it would fetch them one by one, or from many workers at once.
    """
    with suppress(UserError):
        for commit in commits:
            diff.between(git, _parents(git, commit)[0], commit.id, wanted=checks.covering)


def _parents(git: Git, commit: Commit) -> list[str]:
    return commit.parents or [git.empty_tree()]  # the first commit is compared with no files


def _results_for(checks: CheckSet, git: Git, diffs: _Diffs, known: Results, label: str) -> Results:
    """Return the results of the versions that the diffs lead to, and of some that they replace.

    A replaced version is checked here only if several commits replace it, as merges do. Otherwise its one commit
    runs fewer checks on it.
    """
    entries = [entry for commit_entries in diffs.values() for entry in commit_entries]
    replaced = Counter(versions.before(entries))
    shared = [version for version, count in replaced.items() if count > 1]
    new = {version for version in [*versions.after(entries), *shared] if checks.covering(version.path)}
    results = {version: known[version] for version in [*replaced, *new] if version in known}
    with suppress(UserError):  # the commit that cannot be read will be named
        results |= _until_full(versions.check(checks, git, new - results.keys(), label))
    # A problem such as a timeout stops a check on later files too, which may be those of other commits.
    return {version: result for version, result in results.items() if not result.problems}


def _until_full(checked: Iterator[tuple[Version, Result]]) -> Results:
    """Return the first results, up to a limit on their findings. Each commit will check the other versions itself."""
    results = {}
    finding_count = 0
    for version, result in checked:
        finding_count += len(result.findings)
        if finding_count > _MAX_FINDINGS_PER_BATCH:
            break
        results[version] = result
    return results


class _Batch(NamedTuple):
    """Judges commits, given what was read and checked for them all."""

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
            if isinstance(outcome, workers.Crash):  # with a worker for each job, it costs only its own file
                yield commit.id, self._judge(commit)
            else:
                yield commit.id, outcome

    def _judge(self, commit: Commit) -> Judged:
        """Judge one commit against its parents. If it cannot be read, that is the verdict's problem."""
        engine = _ReplayEngine()
        changes = self._changes(commit, engine)
        try:
            first = next(changes)
            verdict = engine.judge(self.checks, chain([first], changes))
        except UserError as error:
            problem = f"commit {short_id(commit.id)} was not replayed: {error}"
            return Judged(Verdict(problems=[problem], failed_checks=sorted(self.checks.ids)), set())
        in_scope = {check.id for file in first.files for check in self.checks.covering(file.path)}
        return Judged(verdict, in_scope)

    def _changes(self, commit: Commit, engine: "_ReplayEngine") -> Iterator[Change]:
        """Yield the change from each of a commit's parents, and tell the engine what is known of its texts."""
        parents = _parents(self.git, commit)
        for parent in parents:
            is_read = parent == parents[0] and commit.id in self.diffs
            entries = self.diffs[commit.id] if is_read else self.git.diff(parent, commit.id)
            change = diff.from_entries(self.git, parent, commit.id, entries, wanted=self.checks.covering)
            engine.learn(change, entries, self.results)
            yield change


class _ReplayEngine(Engine):
    """An engine that does not check a text whose result it was told."""

    def __init__(self) -> None:
        super().__init__()
        self._results: dict[tuple[str, str], Result] = {}  # by path and text

    def learn(self, change: Change, entries: Sequence[DiffEntry], results: Results) -> None:
        """Take note of those `results` that are of the texts of a change, which was made from `entries`."""
        texts_before = {file.former_path: file.before for file in change.files if file.before is not None}
        texts_after = {file.path: file.after for file in change.files if file.after is not None}
        for side, texts in [(versions.before(entries), texts_before), (versions.after(entries), texts_after)]:
            for version in side:
                if version in results:
                    self._results[version.path, texts[version.path]] = results[version]

    def check_texts(self, texts: Sequence[FileText]) -> Iterator[tuple[int, Result]]:
        """Yield what `Engine.check_texts` would."""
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
