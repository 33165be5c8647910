"""Combine the globs of a check's `paths`, and make example paths for them. A leading `!` excludes."""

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

_BRACES = re.compile(r"\{(?P<first_choice>[^,}]*)[^}]*\}")
_WILDCARD = re.compile(r"(?<!\\)[*?[{]")


def example_path(glob: str, name: str = "example.txt") -> str:
    """Return a made-up path that a glob covers: `src/**/*.{js,ts}` gives "src/a.js".

    If the glob names only a folder, the file is called `name`.
    """
    path = glob.replace("**/", "").replace("\\", "")  # a backslash only escapes the next character
    path = _without_root(_BRACES.sub(r"\g<first_choice>", path))
    names_only_a_folder = path.endswith(("**", "/", "/*")) or path == "*"
    if names_only_a_folder:
        path = path.rstrip("*") + name
    return path.replace("*", "a")


def included(paths: list[str]) -> list[str]:
    return [glob for glob in paths if not glob.startswith("!")]


def excluded(paths: list[str]) -> list[str]:
    return [glob for glob in paths if glob.startswith("!")]


def fixed_folder(glob: str) -> str:
    """Return the literal folders that a glob starts with: "a/b/" for `a/b/*.py`, and "" for `*.py`."""
    if not _is_anchored(glob):
        return ""
    before_wildcard = _WILDCARD.split(_without_root(glob))[0]
    folder, slash, _ = before_wildcard.rpartition("/")
    return (folder + slash).replace("\\", "")  # a backslash only escapes the next character


def from_root(folder: str, paths: list[str]) -> list[str]:
    """Rewrite `paths`, which are relative to `folder`, as globs from the root that stay inside `folder`.

    Under "web/", `src/*.js` becomes `web/src/*.js` and `*.js` becomes `web/**/*.js`. No globs mean `web/**`.
    """
    if not folder:
        return paths
    prefix = globs.escape(folder)
    rooted = [_under(prefix, glob) for glob in included(paths)] or [f"{prefix}**"]
    return rooted + ["!" + _under(prefix, glob.removeprefix("!")) for glob in excluded(paths)]


def _under(prefix: str, glob: str) -> str:
    bare = _without_root(glob)
    if bare.startswith(prefix):  # already written from the root
        return bare
    if _is_anchored(glob):
        return prefix + bare
    return f"{prefix}**/{bare}"  # it still matches at any depth


def _is_anchored(glob: str) -> bool:
    """True if a glob matches only from the root. As in `.gitignore`, it does if it has a slash before its end."""
    return "/" in glob.rstrip("/")


def _without_root(glob: str) -> str:
    return glob.removeprefix("./").lstrip("/")


def intersect(scope: list[str], paths: list[str]) -> list[str]:
    """Return globs for the part of `paths` that lies within `scope`: `*.py` within `src/**` is `src/**/*.py`.

    A glob that names a folder outside `scope` is assumed to be deliberate, and is kept.
    """
    if not included(paths):
        return scope + excluded(paths)
    narrowed = [glob for wanted in included(paths) for glob in _overlap(included(scope), wanted)]
    return list(dict.fromkeys(narrowed + excluded(scope) + excluded(paths)))


def _overlap(scope: list[str], wanted: str) -> list[str]:
    """Return globs for the files that match both `scope` and `wanted`.

    If there seem to be none, return `wanted` if it starts with a folder, and otherwise `scope`.
    """
    if not scope:  # the whole repository
        return [wanted]
    if not fixed_folder(wanted):  # such as `*.py`
        overlaps = [_overlap_at_any_depth(glob, wanted) for glob in scope]
        return [glob for glob in overlaps if glob] or scope
    # `wanted` starts with a folder, so the overlap is whichever side lies inside the other.
    if _contains(outer=scope, inner=wanted):
        return [wanted]
    return [glob for glob in scope if _contains(outer=[wanted], inner=glob)] or [wanted]


def _overlap_at_any_depth(glob: str, wanted: str) -> str | None:
    """Return a glob for the files that match both globs, or None.

    `wanted` is a glob like `*.py`, which matches in any folder.
    """
    if _contains(outer=[wanted], inner=glob):  # `src/**/*.py` and `*.py` give `src/**/*.py`
        return glob
    if glob.endswith(("/**", "/")):  # a whole folder: `src/**` and `*.py` give `src/**/*.py`
        folder = glob.removesuffix("**")
        return f"{folder}**/{wanted.removeprefix('**/')}"
    # `src/**/*.py` and `test_*.py` give `src/**/test_*.py`, whereas `src/**/*.py` and `*.js` give None.
    (wanted_in_folder,) = from_root(fixed_folder(glob), [wanted])
    return wanted_in_folder if _contains(outer=[glob], inner=wanted_in_folder) else None


def _contains(outer: list[str], inner: str) -> bool:
    """True if the `outer` globs seem to cover all that `inner` does. Only one example path is tried."""
    return globs.covers(globs.compile_scope(outer), example_path(inner))
