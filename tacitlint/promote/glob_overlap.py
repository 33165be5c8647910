"""Work out the globs for the paths that two globs both match.

A glob is a sequence of segments, in which `**` matches any run of segments. A segment is a sequence of
characters, in which `*` matches any run of characters. So one algorithm, `_merge`, serves both levels.

A "pattern" is such a sequence as a tuple: `src/*.py` is `("src", "*.py")`. To "merge" two patterns is to find
the patterns for what both of them match.
"""

import functools
import re
from collections.abc import Callable

from tacitlint.core import globs

_Pattern = tuple[str, ...]  # a glob's segments, or a segment's characters

_ANY_FOLDERS = "**"
_ANY_TEXT = "*"
# An escape, a class such as `[ab]` and a named wildcard such as `{name}` each count as one character.
_CHARACTER = re.compile(r"\\.|\[[^]]*\]|\{\w+\}|\*+|.", re.DOTALL)


def overlap(first: str, second: str) -> list[str]:
    """Return globs for the paths that both globs match: `src/**` and `*.py` give `src/**/*.py`.

    A glob that lies inside the other is returned as it was written. The result may be too narrow for a glob
    with `?`, `[ab]` or `{name}`, but it is never too wide.
    """
    if _contains(outer=first, inner=second):
        return [second]
    if _contains(outer=second, inner=first):
        return [first]
    patterns = [
        pattern
        for first_pattern in _patterns(first)
        for second_pattern in _patterns(second)
        for pattern in _merge_paths(first_pattern, second_pattern)
    ]
    return [_as_glob(pattern) for pattern in _widest(patterns)]


def _contains(outer: str, inner: str) -> bool:
    """True if `outer` surely matches every path that `inner` does."""
    return all(any(_includes(wide, narrow) for wide in _patterns(outer)) for narrow in _patterns(inner))


def _includes(wide: _Pattern, narrow: _Pattern) -> bool:
    """True if `wide` surely matches all that `narrow` does: what they have in common is `narrow` itself."""
    return narrow in _merge_paths(wide, narrow)


def _widest(patterns: list[_Pattern]) -> list[_Pattern]:
    """Return the patterns that no other one includes."""
    kept: list[_Pattern] = []
    for pattern in patterns:
        if not any(_includes(other, pattern) for other in kept):
            kept = [other for other in kept if not _includes(pattern, other)]
            kept.append(pattern)
    return kept


def _patterns(glob: str) -> list[_Pattern]:
    """Return patterns that together match the same files as a glob. Each runs from the root to a file's name."""
    return [pattern for choice in globs.expand_braces(glob) for pattern in _patterns_without_braces(choice)]


def _patterns_without_braces(glob: str) -> list[_Pattern]:
    """Return the patterns for a glob that has no `{a,b}`.

    There are two if the glob may name a file or a folder: `/docs` gives `("docs",)` and `("docs", "**", "*")`.
    """
    segments = tuple(glob.removeprefix("./").strip("/").split("/"))
    matches_at_any_depth = "/" not in glob.rstrip("/")  # as in .gitignore
    if matches_at_any_depth and segments != (_ANY_FOLDERS,):
        segments = (_ANY_FOLDERS, *segments)
    name = segments[-1]
    if name == _ANY_FOLDERS:  # `src/**` is `src/**/*`
        return [(*segments, _ANY_TEXT)]
    files_in_folder = (*segments, _ANY_FOLDERS, _ANY_TEXT)
    if glob.endswith("/"):
        return [files_in_folder]
    may_be_folder = not re.search(r"\*|.\.", name)  # `docs` or `.github`, but not `a.py` or `test_*`
    return [segments, files_in_folder] if may_be_folder else [segments]


def _as_glob(segments: _Pattern) -> str:
    """Return the glob, in its usual spelling, for segments as `_patterns` gives them."""
    if segments[-2:] == (_ANY_FOLDERS, _ANY_TEXT):  # `src/**` is the usual way to write `src/**/*`
        segments = segments[:-1]
    if len(segments) == 1:  # without a slash, it would match at any depth
        return f"/{segments[0]}"
    if len(segments) == 2 and segments[0] == _ANY_FOLDERS:  # `**/*.py` is `*.py`
        return segments[1]
    return "/".join(segments)


def _merge_paths(first: _Pattern, second: _Pattern) -> list[_Pattern]:
    """Return patterns for the paths that both patterns match."""
    return _merge(first, second, star=_ANY_FOLDERS, merge_items=_merge_segments)


def _merge_segments(first: str, second: str) -> list[str]:
    """Return segments for the names that both segments match: `test_*` and `*.py` give `test_*.py`."""
    merged = _merge(_characters(first), _characters(second), star=_ANY_TEXT, merge_items=_merge_characters)
    return ["".join(characters) for characters in merged]


def _characters(segment: str) -> _Pattern:
    # Within a segment, `**` means no more than `*`.
    return tuple(_ANY_TEXT if text.startswith("*") else text for text in _CHARACTER.findall(segment))


def _merge_characters(first: str, second: str) -> list[str]:
    return [first] if first == second else []


@functools.cache
def _merge(
    first: _Pattern, second: _Pattern, star: str, merge_items: Callable[[str, str], list[str]]
) -> list[_Pattern]:
    """Return patterns that together match the sequences that both `first` and `second` match.

    The items of a pattern are segments or characters. `star` is the item that matches any run of items.
    `merge_items` takes two items that are not stars, and returns the items for what both of them match.
    """

    def merge(first: _Pattern, second: _Pattern) -> list[_Pattern]:
        return _merge(first, second, star, merge_items)

    if not first or not second:
        # One pattern is used up. The rest of the other must match the empty sequence, which only stars do.
        return [()] if all(item == star for item in first + second) else []
    if first[0] == star and second[0] == star:
        # Both stars match the same items until one of the stars ends, so each result starts with a single star.
        tails = merge(first[1:], second) + merge(first, second[1:])
        merged = [tail if tail[:1] == (star,) else (star, *tail) for tail in tails]
    elif first[0] == star:
        if_star_ends = merge(first[1:], second)
        if_star_matches_next_item = [(second[0], *tail) for tail in merge(first, second[1:])]
        merged = if_star_ends + if_star_matches_next_item
    elif second[0] == star:  # the case above, with the patterns swapped
        merged = merge(second, first)
    else:
        heads = merge_items(first[0], second[0])
        merged = [(head, *tail) for head in heads for tail in merge(first[1:], second[1:])]
    return list(dict.fromkeys(merged))
