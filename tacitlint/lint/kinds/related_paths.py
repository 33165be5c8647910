"""Globs of the files that belong with a file in scope: the siblings of `[path]`, the partners of `[cochange]`.

In such a glob, `{name}` stands for what the same stem matched in the check's `paths`.
"""

from collections.abc import Iterable

from tacitlint.core import globs
from tacitlint.core.errors import UserError
from tacitlint.lint.check import Check


def validate(kind_name: str, paths: list[str], related_globs: list[str]) -> None:
    """Raise a UserError if `paths` is empty, or leaves a stem of the related globs without a value."""
    if not paths:
        raise UserError(f"`[{kind_name}]` needs `paths`. Add it above that line.")
    included = [glob for glob in paths if not glob.startswith("!")]
    for related in related_globs:
        for stem in globs.stems(related):
            if not all(stem in globs.stems(glob) for glob in included):
                raise UserError(f"`{related}` uses `{{{stem}}}`. Put that in each glob of `paths` too.")


def for_file(check: Check, path: str, related_globs: list[str]) -> list[str]:
    """Return the globs with the stems of one file filled in."""
    stems = check.stems(path)
    return [globs.fill(glob, stems) for glob in related_globs]


def covers_any(scope: globs.Scope, paths: Iterable[str]) -> bool:
    return any(globs.covers(scope, path) for path in paths)
