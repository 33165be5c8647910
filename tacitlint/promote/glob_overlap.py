"""Work out the globs for the paths that two globs both match.

A glob is a sequence of segments, in which `**` matches any run of segments. A segment is a sequence of
characters, in which `*` matches any run of characters. So one algorithm, `_merge`, serves both levels.
"""

import functools
import re
from collections.abc import Callable

from tacitlint.core import globs

_Pattern = tuple[str, ...]  # a glob's segments, or a segment's characters

_ANY_FOLDERS = "**"
_ANY_TEXT = "*"
# An escape, a class such as `[ab]` and a stem (a named wildcard such as `{name}`) each count as one character.
_CHARACTER = re.compile(r"\\.|\[[^]]*\]|\{\w+\}|\*+|.", re.DOTALL)


def overlap(first: str, second: str) -> list[str]:
    """Return globs for the paths that both globs match: `src/**` and `*.py` give `src/**/*.py`.

    A glob that lies inside the other is returned as it was written. The result may be too narrow for a glob
    with `?`, a class or a stem, but it is never too wide.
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
    """Return the segments, from the root to a file's name, of each way to read a glob."""
    patterns = []
    for choice in globs.expand_braces(glob):
        segments = tuple(choice.removeprefix("./").strip("/").split("/"))
        matches_at_any_depth = "/" not in choice.rstrip("/")
        if matches_at_any_depth and segments != (_ANY_FOLDERS,):
            segments = (_ANY_FOLDERS, *segments)
        name = segments[-1]
        if name == _ANY_FOLDERS:  # `src/**` is `src/**/*`
            patterns.append((*segments, _ANY_TEXT))
            continue
        is_folder = choice.endswith("/")
        may_be_folder = not re.search(r"\*|.\.", name)  # `docs` or `.github`, but not `a.py` or `test_*`
        if not is_folder:
            patterns.append(segments)
        if is_folder or may_be_folder:
            patterns.append((*segments, _ANY_FOLDERS, _ANY_TEXT))
    return patterns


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

    `star` matches any run of items. `merge_items` does this function's job for two other items.
    """

    def merge(first: _Pattern, second: _Pattern) -> list[_Pattern]:
        return _merge(first, second, star, merge_items)

    if not first or not second:  # what is left of the other must be able to match nothing
        return [()] if all(item == star for item in first + second) else []
    if first[0] == star and second[0] == star:  # they match together, until one of them ends
        tails = merge(first[1:], second) + merge(first, second[1:])
        merged = [tail if tail[:1] == (star,) else (star, *tail) for tail in tails]
    elif first[0] == star:  # it either ends here, or takes in the other's item
        merged = merge(first[1:], second) + [(second[0], *tail) for tail in merge(first, second[1:])]
    elif second[0] == star:
        merged = merge(second, first)
    else:
        heads = merge_items(first[0], second[0])
        merged = [(head, *tail) for head in heads for tail in merge(first[1:], second[1:])]
    return list(dict.fromkeys(merged))
