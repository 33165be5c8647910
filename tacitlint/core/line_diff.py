"""Find the lines that two versions of a text have in common, in nearly linear time.

This is a patience diff. `difflib` alone takes quadratic time on repetitive text such as JSON, so it gets only
the short stretches between lines that occur once in each version.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

_MAX_LINES_FOR_DIFFLIB = 200


class Pair(NamedTuple):
    """The indexes of one unchanged line in the old text and in the new."""

    old: int
    new: int


def unchanged_lines(old: Sequence[str], new: Sequence[str]) -> list[Pair]:
    """Return the lines that are the same in both versions, in order."""
    pairs = []
    start = Pair(0, 0)
    for anchor in _longest_in_order(_unique_lines(old, new)):
        pairs += _between(old, new, start, end=anchor)
        pairs.append(anchor)
        start = Pair(anchor.old + 1, anchor.new + 1)
    return pairs + _between(old, new, start, end=Pair(len(old), len(new)))


def _unique_lines(old: Sequence[str], new: Sequence[str]) -> list[Pair]:
    """Return the lines that occur exactly once in each version, in the old version's order."""
    old_counts, new_counts = Counter(old), Counter(new)
    new_index = {line: index for index, line in enumerate(new)}
    return [
        Pair(index, new_index[line])
        for index, line in enumerate(old)
        if old_counts[line] == new_counts[line] == 1
    ]


def _longest_in_order(pairs: list[Pair]) -> list[Pair]:
    """Return the longest selection of `pairs` that is in order in the new version too, leaving out moved lines."""
    chain_ends: list[Pair] = []  # at index n, the earliest line that ends an ordered chain of n + 1 lines
    previous: dict[Pair, Pair | None] = {}  # the line before each one in its chain
    for pair in pairs:
        length = bisect_left(chain_ends, pair.new, key=lambda end: end.new)  # of the chain that it continues
        previous[pair] = chain_ends[length - 1] if length else None
        chain_ends[length : length + 1] = [pair]  # replaces that end, or adds one
    chain = []
    link = chain_ends[-1] if chain_ends else None
    while link:
        chain.append(link)
        link = previous[link]
    return chain[::-1]


def _between(old: Sequence[str], new: Sequence[str], start: Pair, end: Pair) -> list[Pair]:
    """Return the unchanged lines from `start` up to, but not including, `end`."""
    leading = []
    while start.old < end.old and start.new < end.new and old[start.old] == new[start.new]:
        leading.append(start)
        start = Pair(start.old + 1, start.new + 1)
    trailing = []
    while start.old < end.old and start.new < end.new and old[end.old - 1] == new[end.new - 1]:
        end = Pair(end.old - 1, end.new - 1)
        trailing.append(end)
    middle = _in_stretch(old[start.old : end.old], new[start.new : end.new])
    return leading + [Pair(start.old + pair.old, start.new + pair.new) for pair in middle] + trailing[::-1]


def _in_stretch(old: Sequence[str], new: Sequence[str]) -> list[Pair]:
    """Return the unchanged lines of two stretches. One that is too long to compare counts as changed throughout."""
    if not old or not new:
        return []
    if max(len(old), len(new)) <= _MAX_LINES_FOR_DIFFLIB:
        from difflib import SequenceMatcher  # noqa: PLC0415 (slow to import, and most edits need no diff)

        runs = SequenceMatcher(a=old, b=new).get_matching_blocks()
        return [Pair(run.a + offset, run.b + offset) for run in runs for offset in range(run.size)]
    if len(old) == len(new):  # most likely the lines were edited in place
        return [Pair(index, index) for index, line in enumerate(old) if line == new[index]]
    return []
