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
    """Return the paths that `find`, searching under `start`, selects among `file` and its parent folders.

    For the start `/a` and the file `/a/b/c.py`, the candidates are `/a`, `/a/b` and `/a/b/c.py`. The result is
    empty if `file` is not under `start`.

    Only the tests `-name`, `-iname`, `-type`, `-mindepth` and `-maxdepth` are understood. With any other test,
    such as `-mtime`, `-o` or `-exec grep`, nothing counts as selected.
    """
    expression = arguments[len(_words_before_expression(arguments)) :]
    tests = list(takewhile(lambda word: word not in _ACTIONS, expression))
    actions = expression[len(tests) :]
    match actions:
        case ["-exec" | "-execdir", program, *_] if program in _TESTING_PROGRAMS:
            return []
    candidates = _paths_down_to(file, start)
    return [path for depth, path in enumerate(candidates) if _passes(tests, path, depth)]


def _paths_down_to(file: str, start: str) -> list[str]:
    """Return `start` and each path below it that leads to `file`, or [] if `file` is not under `start`."""
    relative_path = relative_to(start, file)
    if relative_path is None:
        return []
    paths = [start]
    if relative_path != ".":
        for name in relative_path.split("/"):
            paths.append(os.path.join(paths[-1], name))
    return paths


def _words_before_expression(arguments: list[str]) -> list[str]:
    return list(takewhile(lambda word: not word.startswith(("-", "(", "!")), arguments))


def _passes(tests: list[str], path: str, depth: int) -> bool:
    """Tell whether a path, `depth` levels below the start, passes all the tests. An unknown test fails.

    `tests` holds two words for each test, as in `["-name", "*.py", "-type", "f"]`.
    """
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
