"""Which checks the user asked to skip: by an environment variable, or by a trailer in a commit's message."""

import os
import re
from collections.abc import Sequence

from tacitlint.core.git import Git
from tacitlint.lint.syntax.shell import Command

VARIABLE = "TACITLINT_SKIP"
TRAILER = "Tacitlint-Ignore"

_TRAILER_IN_COMMAND = rf"(?i){TRAILER}[:=]\W*([\w.,-]+)"  # `--trailer` also takes `key=value`


def ids_from_environment() -> set[str]:
    """Return the ids of the checks that TACITLINT_SKIP names."""
    return set(_split_ids(os.environ.get(VARIABLE, "")))


def ids_from_trailers(git: Git, tip: str, bases: Sequence[str]) -> set[str]:
    """Return the ids of the checks that trailers skip in the commits after `bases`, up to `tip`.

    A trailer counts only if a reason follows the id, as in `Tacitlint-Ignore: no-print it is a script`.
    """
    skipped = set()
    for value in git.trailers(TRAILER, tip, bases):
        match value.split(maxsplit=1):
            case [ids, _reason]:
                skipped.update(_split_ids(ids))
    return skipped


def ids_from_command(command: Command, line: str) -> set[str]:
    """Return the ids that one command of a shell line asks to skip, by the variable or by the trailer.

    The trailer is looked for in the whole line, since a commit's message may come from a pipe or a heredoc.
    A trailer with no reason counts here, because the user is asked about any attempt to skip, and the push
    gate still requires the reason.
    """
    assignments = list(command.assignments)  # the `NAME=value` words in front of the program
    if command.program in ("export", "declare"):
        assignments += command.arguments
    skipped = set()
    for assignment in assignments:
        if assignment.startswith(f"{VARIABLE}="):
            skipped.update(_split_ids(assignment.removeprefix(f"{VARIABLE}=")))
    if command.program == "git" and "commit" in command.arguments:
        for ids in re.findall(_TRAILER_IN_COMMAND, line):
            skipped.update(_split_ids(ids))
    return skipped


def _split_ids(text: str) -> list[str]:
    """Return the ids in a list that is separated by commas or whitespace."""
    return re.findall(r"[^,\s]+", text)
