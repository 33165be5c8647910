"""The globs of a check's `branches`.

Unlike those of `paths`, they match whole names: `dev` is neither `alice/dev` nor `dev/alice`.
"""

from fnmatch import fnmatchcase

from tacitlint.core.errors import UserError
from tacitlint.core.globs import expand_braces


def validate(globs: list[str]) -> None:
    """Raise a UserError for a glob that cannot match a branch's name, such as `refs/heads/main` or `fix/`."""
    for glob in globs:
        for alternative in expand_braces(glob.removeprefix("!")):
            is_one_word = alternative.split() == [alternative]
            if not is_one_word or alternative.startswith(("refs/", "/", "^")) or alternative.endswith("/"):
                raise UserError(
                    f"{glob!r} in `branches` matches no branch. Write a glob such as `main` or `release/*`."
                )


def covers(globs: list[str], branch: str) -> bool:
    """True if the globs include a branch. The last glob that matches decides, and a leading `!` excludes.

    A branch that no glob matches is included only if the list is empty or has nothing but exclusions.
    """
    for glob in reversed(globs):
        if any(fnmatchcase(branch, alternative) for alternative in expand_braces(glob.removeprefix("!"))):
            return not glob.startswith("!")
    return all(glob.startswith("!") for glob in globs)
