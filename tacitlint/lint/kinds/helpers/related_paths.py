"""Globs of the files that belong with a file in scope: the siblings of `[path]`, the partners of `[cochange]`.

Such a glob may hold a stem like `{name}`, which stands for the text that `{name}` matched in the check's
`paths`. With `src/{name}.py` there, `tests/test_{name}.py` means `tests/test_a.py` for the file `src/a.py`.
"""

from collections.abc import Iterable

from tacitlint.core import globs
from tacitlint.core.errors import UserError
from tacitlint.lint.check import Check


def validate(kind_name: str, paths: list[str], related_globs: list[str]) -> None:
    """Raise a UserError if `paths` is empty, or if a related glob uses a stem that a glob of `paths` lacks.

    A glob that excludes files (`!…`) needs no stem.
    """
    if not paths:
        raise UserError(f"`[{kind_name}]` needs `paths`. Add it above that line.")
    included = [glob for glob in paths if not glob.startswith("!")]
    for related in related_globs:
        for stem in globs.stems(related):
            if not all(stem in globs.stems(glob) for glob in included):
                raise UserError(f"`{related}` uses `{{{stem}}}`. Put that in each glob of `paths` too.")


def for_file(check: Check, path: str, related_globs: list[str]) -> list[str]:
    """Return the related globs, with each stem replaced by the text that it matched in `path`."""
    stems = check.stems(path)
    return [globs.fill(glob, stems) for glob in related_globs]


def covers_any(scope: globs.Scope, paths: Iterable[str]) -> bool:
    return any(globs.covers(scope, path) for path in paths)
