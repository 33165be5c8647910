"""Find the lines that two versions of a text have in common, in nearly linear time.

This is a patience diff. `difflib` alone takes quadratic time on repetitive text such as JSON, so the lines
that occur once in each version are paired first, as "anchors". `difflib` gets only the short stretches between them.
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
    """Return the longest selection of `pairs` whose `new` indexes increase. This leaves out moved lines.

    For the `new` indexes 0, 3, 1, 2, it keeps 0, 1, 2. The method is patience sorting, and a "chain" is any
    selection whose `new` indexes increase.
    """
    # `chain_ends[n]` is the pair with the lowest `new` index that ends a chain of n + 1 pairs.
    chain_ends: list[Pair] = []
    previous: dict[Pair, Pair | None] = {}  # for each pair, the pair before it in its chain
    for pair in pairs:
        # The length of the longest chain that `pair` can extend.
        length = bisect_left(chain_ends, pair.new, key=lambda end: end.new)
        previous[pair] = chain_ends[length - 1] if length else None
        if length == len(chain_ends):
            chain_ends.append(pair)
        else:
            chain_ends[length] = pair

    # Walk back from the end of the longest chain.
    chain = []
    link = chain_ends[-1] if chain_ends else None
    while link:
        chain.append(link)
        link = previous[link]
    return chain[::-1]


def _between(old: Sequence[str], new: Sequence[str], start: Pair, end: Pair) -> list[Pair]:
    """Return the unchanged lines from `start` up to, but not including, `end`."""
    # Pair the equal lines at the top and at the bottom, moving `start` and `end` inwards past them.
    top = []
    while start.old < end.old and start.new < end.new and old[start.old] == new[start.new]:
        top.append(start)
        start = Pair(start.old + 1, start.new + 1)
    bottom = []
    while start.old < end.old and start.new < end.new and old[end.old - 1] == new[end.new - 1]:
        end = Pair(end.old - 1, end.new - 1)
        bottom.append(end)
    bottom.reverse()

    # Compare what is left. The indexes of these pairs count from `start`.
    relative_pairs = _in_stretch(old[start.old : end.old], new[start.new : end.new])
    middle = [Pair(start.old + pair.old, start.new + pair.new) for pair in relative_pairs]
    return top + middle + bottom


def _in_stretch(old: Sequence[str], new: Sequence[str]) -> list[Pair]:
    """Return the unchanged lines between the old and the new version of a stretch of lines.

    If a version is too long for `difflib`, the two are compared line by line if their lengths are equal.
    Otherwise every line counts as changed.
    """
    if not old or not new:
        return []
    if max(len(old), len(new)) <= _MAX_LINES_FOR_DIFFLIB:
        from difflib import SequenceMatcher  # noqa: PLC0415 (slow to import, and most edits need no diff)

        runs = SequenceMatcher(a=old, b=new).get_matching_blocks()
        return [Pair(run.a + offset, run.b + offset) for run in runs for offset in range(run.size)]
    if len(old) == len(new):  # most likely the lines were edited in place
        return [Pair(index, index) for index, line in enumerate(old) if line == new[index]]
    return []
