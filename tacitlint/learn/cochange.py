"""Files that nearly always change together."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Sequence

from tacitlint.learn.fixes import Fix

_MAX_FILES = 15  # a larger change says nothing about any two of its files


def find(changes: Sequence[set[str]], at_least: int, share: float) -> dict[tuple[str, str], list[int]]:
    """For each such pair, the indexes of the changes that have both. A file has one partner at most."""
    small = {index: own for index, own in enumerate(changes) if len(own) <= _MAX_FILES}
    times = Counter(path for own in small.values() for path in own)
    together = defaultdict(list)
    for index, own in small.items():
        for pair in itertools.combinations(sorted(path for path in own if times[path] >= at_least), 2):
            together[pair].append(index)
    found: dict[tuple[str, str], list[int]] = {}
    taken: set[str] = set()
    for pair, indexes in sorted(together.items(), key=lambda item: -len(item[1])):
        if len(indexes) >= max(at_least, *(share * times[path] for path in pair)) and taken.isdisjoint(pair):
            found[pair] = indexes
            taken.update(pair)
    return found


def as_fix(one: str, other: str) -> Fix:
    return Fix(f"`{one}` and `{other}` change together.", old=one)
