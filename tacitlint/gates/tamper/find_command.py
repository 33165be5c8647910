"""Which files a `find` command selects."""

import fnmatch
import os
from itertools import takewhile

from tacitlint.core.roots import relative_to

_ACTIONS = ("-delete", "-exec", "-execdir", "-print", "-print0")
_TESTING_PROGRAMS = ("grep", "egrep", "fgrep", "rg", "test", "[", "cmp")  # `-exec` with one acts as a filter


def start_points(arguments: list[str]) -> list[str]:
    """Return the paths under which `find` searches."""
    return _words_before_expression(arguments) or ["."]


def selected_on_way(arguments: list[str], start: str, file: str) -> list[str]:
    """Return those that `find` selects among `file` and the folders that lead to it from `start`.

    Only the tests `-name`, `-iname`, `-type`, `-mindepth` and `-maxdepth` are understood. With any other, such
    as `-mtime`, `-o` or `-exec grep`, nothing counts as selected.
    """
    way = relative_to(start, file)
    if way is None:
        return []
    paths = [start]
    if way != ".":
        for name in way.split("/"):
            paths.append(os.path.join(paths[-1], name))
    expression = arguments[len(_words_before_expression(arguments)) :]
    tests = list(takewhile(lambda word: word not in _ACTIONS, expression))
    match expression[len(tests) :]:
        case ["-exec" | "-execdir", program, *_] if program in _TESTING_PROGRAMS:
            return []
    return [path for depth, path in enumerate(paths) if _passes(tests, path, depth)]


def _words_before_expression(arguments: list[str]) -> list[str]:
    return list(takewhile(lambda word: not word.startswith(("-", "(", "!")), arguments))


def _passes(tests: list[str], path: str, depth: int) -> bool:
    """Tell whether a path, `depth` levels below the start, passes each of the tests."""
    name = os.path.basename(path)
    while tests:
        match tests[:2]:
            case ["-name", pattern]:
                passes = fnmatch.fnmatchcase(name, pattern)
            case ["-iname", pattern]:
                passes = fnmatch.fnmatchcase(name.lower(), pattern.lower())
            case ["-type", letter]:
                passes = letter == ("d" if os.path.isdir(path) else "f")
            case ["-mindepth", levels] if levels.isdecimal():
                passes = depth >= int(levels)
            case ["-maxdepth", levels] if levels.isdecimal():
                passes = depth <= int(levels)
            case _:
                passes = False
        if not passes:
            return False
        tests = tests[2:]
    return True
