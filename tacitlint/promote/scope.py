"""Working with a check's `paths`."""

import re

from tacitlint.core import globs

TESTS = [
    "test/",
    "tests/",
    "__tests__/",
    "spec/",
    "test_*.py",
    "*_test.*",
    "*.test.*",
    "*.spec.*",
    "*Test.*",
    "*Tests.*",
    "conftest.py",
]


def example_path(glob: str, name: str = "example.txt") -> str:
    """Return a path that a glob covers. `name` is the file's, where the glob names only a folder."""
    path = re.sub(r"\{([^,}]*)[^}]*\}", r"\1", glob.replace("**/", "").replace("\\", ""))
    path = path.removeprefix("./").lstrip("/")
    if path.endswith(("**", "/", "/*")) or path == "*":
        path = path.rstrip("*") + name
    return path.replace("*", "a")


def included(paths: list[str]) -> list[str]:
    return [glob for glob in paths if not glob.startswith("!")]


def excluded(paths: list[str]) -> list[str]:
    return [glob for glob in paths if glob.startswith("!")]


def fixed_folder(glob: str) -> str:
    """Return the folders that a glob starts with, as "a/b/"; "" if it can match at any depth."""
    if "/" not in glob.rstrip("/"):
        return ""
    start = re.split(r"(?<!\\)[*?[{]", glob.removeprefix("./").lstrip("/"))[0]
    return start[: start.rfind("/") + 1].replace("\\", "")


def under(folder: str, paths: list[str]) -> list[str]:
    """Return globs that are relative to `folder` as globs from the root. None of them reaches outside it."""
    if not folder:
        return paths
    prefix = globs.escape(folder)
    rooted = [_under(prefix, glob) for glob in included(paths)] or [f"{prefix}**"]
    return rooted + ["!" + _under(prefix, glob[1:]) for glob in excluded(paths)]


def _under(prefix: str, glob: str) -> str:
    bare = glob.removeprefix("./").lstrip("/")
    if bare.startswith(prefix):  # already written from the root
        return bare
    is_anchored = "/" in glob.rstrip("/")
    return prefix + bare if is_anchored else f"{prefix}**/{bare}"


def narrow(scope: list[str], paths: list[str]) -> list[str]:
    """Return `paths` within `scope`. A glob that names a folder outside the scope means it, and stands."""
    if not included(paths):
        return scope + excluded(paths)
    narrowed = [glob for wanted in included(paths) for glob in _overlap(included(scope), wanted)]
    return list(dict.fromkeys(narrowed + excluded(scope) + excluded(paths)))


def _overlap(scope: list[str], wanted: str) -> list[str]:
    """Return globs for the files that are both in the scope and wanted."""
    if not scope:
        return [wanted]
    if fixed_folder(wanted):
        if _contains(scope, wanted):
            return [wanted]
        return [glob for glob in scope if _contains([wanted], glob)] or [wanted]
    overlap = []
    for glob in scope:
        if _contains([wanted], glob):
            overlap.append(glob)
        elif glob.endswith(("/**", "/")):
            overlap.append(f"{glob.removesuffix('**')}**/{wanted.removeprefix('**/')}")
        elif _contains([glob], inside := under(fixed_folder(glob), [wanted])[0]):
            overlap.append(inside)
    return overlap or scope


def _contains(outer: list[str], inner: str) -> bool:
    return globs.covers(globs.compile_scope(outer), example_path(inner))
