"""Find pairs of files that nearly always change together."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tacitlint.core import globs
from tacitlint.core.git import Git
from tacitlint.core.severity import Severity
from tacitlint.learn.proposed_lesson import ProposedLesson

_MAX_FILES = 15  # a larger change says nothing about any two of its files
_MAX_COMMITS_READ = 100  # of each file
_MIN_COMMITS_TOGETHER = 5
_MIN_SHARE_TOGETHER = 0.9
# A test, or its data, by the conventions of the common languages.
_TEST_FILE = re.compile(
    r"""
    (?i:(?:^|[/._-])(?:tests?|specs?|e2e|testdata|snapshots|cypress)_*/)  # `__tests__/a.js`, `App.Tests/A.cs`
    | (?:^|/)(?:test[_-]|tst_|Test[A-Z]|conftest\.|tests?\.)[^/]*$       # `test_a.py`, `TestA.java`, `tests.rs`
    | [._-](?:tests?|spec|unittest|cy|e2e|SUITE)\.[^/]+$                 # `a_test.go`, `a.spec.ts`
    | [A-Za-z0-9](?:Tests?|Spec|Suite|IT)\.(?:java|kt|scala|groovy|cs|fs|swift|php|hs|m|cpp)$  # `ATest.java`
    | /(?:android|common|jvm|integration)Test/
    | \.(?:t|bats|snap|feature)$
    """,
    re.VERBOSE,
)


class FilePair(NamedTuple):
    first: str
    second: str

    def as_lesson(self) -> ProposedLesson:
        text = f"`{self.first}` and `{self.second}` change together."
        return ProposedLesson(text, subject=self.first, partner=self.second)


def find_pairs(changes: Sequence[set[str]], min_times: int, min_share: float) -> dict[FilePair, list[int]]:
    """Map each pair of files that change together to the indexes of the changes with both, most frequent first.

    A change is the set of paths that one commit or session touched. A pair must be in at least `min_times`
    changes, and in at least the fraction `min_share` of each file's changes. A file that qualifies for
    several pairs is kept only in the most frequent pair. Test files are left out, since everyone knows
    that a file changes with its test. Changes of more than `_MAX_FILES` files are ignored.
    """
    small_changes = {index: paths for index, paths in enumerate(changes) if len(paths) <= _MAX_FILES}
    times_changed = Counter(path for paths in small_changes.values() for path in paths)

    indexes_by_pair = defaultdict(list)
    for index, paths in small_changes.items():
        frequent_paths = sorted(
            path for path in paths if times_changed[path] >= min_times and not _TEST_FILE.search(path)
        )
        for first, second in itertools.combinations(frequent_paths, 2):
            indexes_by_pair[FilePair(first, second)].append(index)

    pairs = {}
    paired_paths: set[str] = set()
    most_frequent_first = sorted(indexes_by_pair, key=lambda pair: -len(indexes_by_pair[pair]))
    for pair in most_frequent_first:
        indexes = indexes_by_pair[pair]
        changes_of_busier_file = max(times_changed[pair.first], times_changed[pair.second])
        times_needed = max(min_times, min_share * changes_of_busier_file)
        if len(indexes) >= times_needed and paired_paths.isdisjoint(pair):
            pairs[pair] = indexes
            paired_paths.update(pair)
    return pairs


def pair_of(lesson: ProposedLesson) -> FilePair | None:
    """Return the pair of a lesson that `FilePair.as_lesson` made, or None for any other lesson."""
    return FilePair(lesson.subject, lesson.partner) if lesson.partner else None


def as_confirmed_lesson(git: Git, pair: FilePair) -> ProposedLesson | None:
    """Return the pair's lesson with a check, or None if the recent commits do not confirm the pair.

    A file is a trigger if nearly every commit to it also changed the other file. One or both files may be triggers.
    The check reports a trigger that changes without the other file. It only warns: history shows that two files did
    change together, and not that they must.
    """
    evidence_by_trigger = _find_triggers(git, pair)
    if not evidence_by_trigger:
        return None

    triggers = list(evidence_by_trigger)
    lesson = pair.as_lesson()
    if len(triggers) == 1:
        partner = pair.second if triggers[0] == pair.first else pair.first
        required_paths = [partner]
        # The former text becomes the key, so that the reworded lesson keeps its identity.
        lesson = lesson._replace(text=f"When `{triggers[0]}` changes, update `{partner}`.", key=lesson.text)
    else:
        required_paths = list(pair)
    evidence = " and in ".join(evidence_by_trigger.values())
    check = {
        "severity": Severity.WARNING.value,
        "demoted": f"Both files changed in {evidence}. That may be mere habit.",
        "paths": [f"/{globs.escape(path)}" for path in triggers],
        "bad": [{triggers[0]: "changed"}],
        "good": [dict.fromkeys(pair, "changed")],
        "cochange": {"with": [f"/{globs.escape(path)}" for path in required_paths]},
    }
    return lesson._replace(check=check)


def need_each_other(git: Git, pair: FilePair) -> bool:
    """True if, in the recent commits, each file of the pair seldom changes without the other."""
    return _find_triggers(git, pair).keys() == set(pair)


def _find_triggers(git: Git, pair: FilePair) -> dict[str, str]:
    """Map each file of the pair that seldom changes without the other to the evidence for that, in words.

    The result is empty for a pair with a test or an untracked file.
    """
    if any(_TEST_FILE.search(path) or not git.is_tracked(path) for path in pair):
        return {}
    evidence_by_trigger = {}
    for path, partner in ((pair.first, pair.second), (pair.second, pair.first)):
        commits = git.commits_touching(path, _MAX_COMMITS_READ)
        together = git.count_touching(partner, among=commits)
        if together >= max(_MIN_COMMITS_TOGETHER, _MIN_SHARE_TOGETHER * len(commits)):
            evidence_by_trigger[path] = f"{together} of the last {len(commits)} commits to {path}"
    return evidence_by_trigger
