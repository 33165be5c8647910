"""Combine the globs of a check's `paths`, and make example paths for them. A leading `!` excludes.

"The root" is the repository's root.
"""

import re

from tacitlint.core import globs
from tacitlint.promote.glob_overlap import overlap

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

# Alternatives such as `{js,ts}`.
_BRACES = re.compile(r"(?<!\\)\{(?P<first_choice>[^,}]*)[^}]*\}")
_WILDCARD = re.compile(r"(?<!\\)[*?[{]")


def example_path(glob: str, name: str = "example.txt") -> str:
    """Return a made-up path that a glob covers: `src/**/*.{js,ts}` gives "src/a.js".

    If the glob names only a folder, the file is called `name`. A `?` or a class such as `[ab]` is left as it is,
    so a glob with a class may not cover the path.
    """
    path = _without_leading_slash(_BRACES.sub(r"\g<first_choice>", glob.replace("**/", "")))
    names_only_a_folder = path.endswith(("**", "/", "/*")) or path == "*"
    if names_only_a_folder:
        path = path.rstrip("*") + name
    path = re.sub(r"(?<!\\)\*", "a", path)
    return re.sub(r"\\(.)", r"\1", path)  # a backslash only escapes the next character


def included(paths: list[str]) -> list[str]:
    return [glob for glob in paths if not glob.startswith("!")]


def excluded(paths: list[str]) -> list[str]:
    return [glob for glob in paths if glob.startswith("!")]


def fixed_folder(glob: str) -> str:
    """Return the literal folders that a glob starts with: "a/b/" for `a/b/*.py`, and "" for `*.py`."""
    if not _is_anchored(glob):
        return ""
    before_wildcard = _WILDCARD.split(_without_leading_slash(glob))[0]
    folder, slash, _ = before_wildcard.rpartition("/")
    return (folder + slash).replace("\\", "")  # a backslash only escapes the next character


def from_root(folder: str, paths: list[str]) -> list[str]:
    """Rewrite `paths`, which are relative to `folder`, as globs from the root that stay inside `folder`.

    Under "web/", `src/*.js` becomes `web/src/*.js` and `*.js` becomes `web/**/*.js`. No globs mean `web/**`.
    A rule may also spell its paths from the root, so a glob that starts with `folder` stays as it is.
    """
    if not folder:
        return paths
    prefix = globs.escape(folder)
    inclusions = [_under(prefix, glob) for glob in included(paths)] or [f"{prefix}**"]
    exclusions = ["!" + _under(prefix, glob.removeprefix("!")) for glob in excluded(paths)]
    return inclusions + exclusions


def _under(prefix: str, glob: str) -> str:
    """Return a glob that is relative to the folder `prefix`, such as "web/", as a glob from the root."""
    bare = _without_leading_slash(glob)
    if bare.startswith(prefix):  # already written from the root
        return bare
    if _is_anchored(glob):
        return prefix + bare
    return f"{prefix}**/{bare}"  # it still matches at any depth


def _is_anchored(glob: str) -> bool:
    """True if a glob matches only from the folder that it is relative to, and not at any depth below that.

    As in `.gitignore`, it does if it has a slash before its end: `src/*.py`, but not `*.py` or `src/`.
    """
    return "/" in glob.rstrip("/")


def _without_leading_slash(glob: str) -> str:
    """Return `./src/*.py` or `/src/*.py` as `src/*.py`."""
    return glob.removeprefix("./").lstrip("/")


def intersect(scope: list[str], paths: list[str]) -> list[str]:
    """Return globs for the part of `paths` that lies within `scope`: `*.py` within `src/**` is `src/**/*.py`.

    A glob that lies wholly outside `scope` is kept if it names a folder, which is assumed to be deliberate, and
    is otherwise dropped. If that leaves none, `paths` is applied within the scope's folders. The result never
    covers a file that `paths` does not.
    """
    if not included(paths):  # `paths` covers every file that it does not exclude
        return scope + excluded(paths)
    if not included(scope):  # `scope` covers every file that it does not exclude
        return list(dict.fromkeys(included(paths) + excluded(scope) + excluded(paths)))
    narrowed = []
    for wanted in included(paths):
        overlaps = [glob for outer in included(scope) for glob in overlap(outer, wanted)]
        if overlaps:
            narrowed += overlaps
        elif fixed_folder(wanted):  # `wanted` names a folder outside the scope, so it is kept
            narrowed.append(wanted)
    if not narrowed:
        # For example, `*.js` within `src/**/*.py` is `src/**/*.js`.
        folders = [fixed_folder(glob) for glob in included(scope)]
        narrowed = [glob for folder in folders for glob in from_root(folder, included(paths))]
    return list(dict.fromkeys(narrowed + excluded(scope) + excluded(paths)))
