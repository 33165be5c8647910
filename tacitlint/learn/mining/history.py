"""The same small fix in three or more commits, and files that nearly always change together."""

from collections import defaultdict
from collections.abc import Iterator

from tacitlint.core import redact
from tacitlint.core.git import Commit, Git
from tacitlint.learn import cochange, fixes
from tacitlint.learn.fixes import Fix
from tacitlint.learn.mining.tally import COMMITS_NEEDED, Evidence
from tacitlint.learn.observing import lines

_SHOWN = 10
_DAY = 86400


def mine(git: Git, count: int) -> list[Evidence]:
    seen: dict[str, list[tuple[Commit, str, Fix]]] = defaultdict(list)
    commits, changed = [], []
    for commit, hunks in git.patches(count):
        commits.append(commit)
        changed.append({hunk.path for hunk in hunks})
        for path, removed, added in hunks:
            for old, new in lines.paired(removed, added):
                if (fix := fixes.in_line(path, old, new)) and redact.redact(old + new) == old + new:
                    seen[fix.text].append((commit, path, fix))
    repeated = sorted(_repeated(seen), key=lambda own: -len(own))
    present = set(git.files(None))
    together = [
        [_evidence(cochange.as_fix(*pair), commits[index]) for index in indexes]
        for pair, indexes in cochange.find(changed, at_least=8, share=0.9).items()
        if present.issuperset(pair)
    ]
    return [own for group in (repeated + together)[:_SHOWN] for own in group]


def _repeated(seen: dict[str, list[tuple[Commit, str, Fix]]]) -> Iterator[list[Evidence]]:
    """One sweep split over commits is no repeat, and a change that also goes the other way is no fix."""
    for text, places in seen.items():
        commits = {commit.id: (commit, fix) for commit, _, fix in places}
        days = {commit.time // _DAY for commit, _, _ in places}
        _, path, first = places[0]
        undoing = fixes.in_line(path, first.good, first.bad)
        is_undone = undoing is not None and undoing.text != text and undoing.text in seen
        if (
            len(commits) >= COMMITS_NEEDED
            and len(days) > 1
            and len({own[1] for own in places}) > 1
            and not is_undone
        ):
            yield [_evidence(fix, commit) for commit, fix in commits.values()]


def _evidence(fix: Fix, commit: Commit) -> Evidence:
    return Evidence(fix, f"commit {commit.id[:10]}", commit.subject[:100])
