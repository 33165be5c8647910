"""Pick representative samples and summarise the rest, to fit a prompt's limited room."""

import itertools
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

from tacitlint.lint.syntax import languages

Member = TypeVar("Member")

_TYPES_SHOWN = 3
_AREAS_SHOWN = 4


def most_varied_first(paths: Iterable[str]) -> list[str]:
    """Order paths so that the first few are varied.

    Paths are grouped by their first two folders, by file type and by whether they are tests. The result has one
    path from each group, then a second from each, and so on. Larger groups come first, except that the groups
    whose paths start with a dot, such as `.github/`, come last.
    """
    groups = defaultdict(list)
    for path in paths:
        is_test = "test" in path.lower()
        groups[_area(path), _file_type(path), is_test].append(path)

    def priority(group: list[str]) -> tuple[bool, int]:
        is_hidden = group[0].startswith(".")
        return is_hidden, -len(group)

    return interleave(sorted(groups.values(), key=priority))


def interleave(groups: Iterable[Sequence[Member]]) -> list[Member]:
    """Return the first member of each group, then the second of each, and so on."""
    return [member for row in itertools.zip_longest(*groups) for member in row if member is not None]


def first_within(lines: Iterable[str], limit: int) -> list[str]:
    """Return as many of the first lines as fit in `limit` characters, counting a line break after each."""
    kept = []
    for line in lines:
        limit -= len(line) + 1
        if limit < 0:
            break
        kept.append(line)
    return kept


def count_types(paths: list[str]) -> str:
    """Return the most common file types, as in ".py 12, .md 3"."""
    return _most_common(map(_file_type, paths), _TYPES_SHOWN)


def count_areas(paths: list[str]) -> str:
    """Return the most common areas, as in "src/api/ 12, tests/ 3"."""
    return _most_common(map(_area, paths), _AREAS_SHOWN)


def _most_common(names: Iterable[str], limit: int) -> str:
    return ", ".join(f"{name} {count}" for name, count in Counter(names).most_common(limit))


def _file_type(path: str) -> str:
    return languages.suffix(path) or "other"


def _area(path: str) -> str:
    """Return the first two folders of a path: "src/api/" for `src/api/v1/a.py`, and "/" for `a.py`."""
    return "/".join(posixpath.dirname(path).split("/")[:2]) + "/"
