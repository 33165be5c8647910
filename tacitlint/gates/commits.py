"""The index, a range of commits, or the working tree against a base: all read from git objects."""

import os
import re
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from tacitlint.core import diff, progress
from tacitlint.core.errors import UserError
from tacitlint.core.finding import Verdict
from tacitlint.core.git import Git
from tacitlint.lint.check import CheckSet
from tacitlint.lint.engine import Engine

if TYPE_CHECKING:
    from tacitlint.lint.syntax.shell import Command

TRAILER = "Tacitlint-Ignore"
SKIP_VARIABLE = "TACITLINT_SKIP"
BASE_VARIABLE = "TACITLINT_BASE"


def skipped_by_variable() -> set[str]:
    return set(re.split(r"[,\s]+", os.environ.get(SKIP_VARIABLE, ""))) - {""}


def skipped_by_command(command: "Command", line: str) -> set[str]:
    """The checks that one of a line's commands asks to skip. Its message may come from anywhere in the line."""
    program, *words = command.layers[-1]
    assignments = command.assignments + words * (program in ("export", "declare"))
    values = [own.partition("=")[2] for own in assignments if own.startswith(f"{SKIP_VARIABLE}=")]
    if program == "git" and "commit" in words:
        values += re.findall(rf"(?i){TRAILER}[:=]\W*([\w.,-]+)", line)
    return {name for value in values for name in re.split(r"[,\s]+", value)}


def judge(
    checks: CheckSet, git: Git, bases: Sequence[str], target: str | None, skipped: Collection[str] = ()
) -> Verdict:
    changes = [diff.between(git, base, target, checks.covering) for base in bases]
    return Engine(progress=progress.track).judge(checks, changes, skipped_by_variable() | set(skipped))


def staged(checks: CheckSet, git: Git) -> Verdict:
    return judge(checks, git, git.next_parents(), None)


def in_range(checks: CheckSet, git: Git, from_ref: str, to_ref: str) -> Verdict:
    tip = _resolve(git, to_ref)
    bases = _merge_bases(git, from_ref, tip)
    return judge(checks, git, bases, tip, skipped_by_trailer(git, tip, bases))


def working_tree(checks: CheckSet, git: Git, from_ref: str) -> Verdict:
    import tempfile

    tip = _resolve(git, "HEAD")
    bases = _merge_bases(git, from_ref, tip)
    with tempfile.TemporaryDirectory() as folder:
        scratch = git.scratch(folder)
        scratch.stage_working_tree()
        return judge(checks, scratch, bases, None, skipped_by_trailer(git, tip, bases))


def skipped_by_trailer(git: Git, tip: str, bases: Sequence[str]) -> set[str]:
    """A trailer counts only with a reason after the id."""
    return {words[0] for value in git.trailers(TRAILER, tip, bases) if len(words := value.split()) > 1}


def _resolve(git: Git, ref: str) -> str:
    if commit := git.commit(ref):
        return commit
    raise UserError(
        _fetch_advice(ref) if git.is_shallow() else f"`{ref}` is not a commit here. Check it, or fetch it."
    )


def _merge_bases(git: Git, from_ref: str, tip: str) -> list[str]:
    if re.fullmatch("0{40,64}", from_ref):  # how CI names the state before a first push
        return [git.empty_tree()]
    bases = git.merge_bases(_resolve(git, from_ref), tip)
    if not bases and git.is_shallow():
        raise UserError(_fetch_advice(from_ref))
    return bases or [git.empty_tree()]


def _fetch_advice(ref: str) -> str:
    return (
        f"this clone is shallow and lacks the history back to `{ref}`. Run `git fetch --unshallow origin "
        "'+refs/heads/*:refs/remotes/origin/*'`, or clone in full (GitHub: `fetch-depth: 0`; GitLab: `GIT_DEPTH: 0`)."
    )
