"""Tell what an agent did about a failed command, from the calls that followed.

A step is one tool call, and an invocation is one program of a command line with its arguments. In this module,
`failed` is the invocation that failed, and `worked` is a later one that succeeded.
"""

import itertools
import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from tacitlint.learn.failures import invocations
from tacitlint.learn.failures.invocations import Invocation, is_plain_word
from tacitlint.learn.observing import error_lines
from tacitlint.learn.observing.sessions import Step
from tacitlint.promote.drafters.vocabulary import PACKAGE_MANAGERS

STEPS_LOOKED_AT = 40  # how far to look for a second run of the command after an edit
_STEPS_TO_RECOVER = 8  # a command that works later than this says little about the failure

_FLAG = re.compile(r"--?[A-Za-z][\w-]*")
_RELATIVE_PROGRAM = re.compile(r"[\w.][\w./-]*")  # `npm` or `./gradlew`, but not `/usr/bin/npm`
# A flag or a variable that overrides a safeguard. No lesson may advise one.
_OVERRIDE = re.compile(
    r"""
    sudo | -[fDkn] | --(?:force|no-verify|no-gpg|admin|break|insecure|skip|ignore|allow|unsafe|legacy|trust).*
    | \w*(?:SKIP|VERIFY|HUSKY|LEFTHOOK|INSECURE|DISABLE|UNSAFE|UNAUTHORIZED|ALLOW|FORCE|IGNORE|BREAK|BYPASS)\w*=.*
    """,
    re.VERBOSE,
)
# A subcommand or script that gets a checkout ready. No other earlier command counts as a remedy.
_PREPARES = re.compile(
    r"i|ci|(?:install|sync|build|compile|generate|codegen|download|tidy|setup|migrate|fetch|pull)\b.*"
)
_DOES_NOTHING = {"--help", "-h", "--version", "--dry-run"}
_MAX_CHANGED_WORDS = 3
_MAX_WORDS_OF_PROGRAM = 2  # as in `docker compose`


class Kind(Enum):
    OTHER_PROGRAM = auto()  # `pnpm add` for `npm add`, or `uv run pytest` for `pytest`
    OTHER_ARGUMENTS = auto()  # a flag or subcommand was added, removed or replaced, or a wrapper was left out
    FOLDER = auto()
    VARIABLE = auto()
    EARLIER_COMMAND = auto()
    EDIT = auto()  # the code was wrong, and the command was right to say so
    RETRY = auto()


class Remedy(NamedTuple):
    """What was different when a command worked. It omits file names and values, so that sessions can agree on it."""

    kind: Kind
    old: str = ""  # the part of the command that was replaced
    new: str = ""  # what replaced it; or else the variable or the earlier command


class Recovery(NamedTuple):
    remedy: Remedy
    wasted_calls: int  # the failed call, and those up to the one that worked
    line: str = ""  # the line that worked


class _Difference(NamedTuple):
    """How the words of one command changed: `before + removed + after` became `before + added + after`."""

    before: tuple[str, ...]
    removed: tuple[str, ...]
    added: tuple[str, ...]
    after: tuple[str, ...]


def find(failed: Invocation, error_line: str, next_steps: Sequence[Step]) -> Recovery | None:
    """Return how the agent got past a failure in the steps after it, or None if that cannot be seen.

    An edit counts only if the failed command is run again after it. Overriding a safeguard, as with `--force`, gives
    None, since no lesson may advise that.
    """
    in_between: list[Invocation] = []  # the unrelated invocations that have worked since the failure
    for wasted_calls, step in enumerate(next_steps[:_STEPS_TO_RECOVER], start=1):
        # An edit may be the remedy, unless the error is in the command line itself, such as an unknown flag.
        if step.is_edit and not error_lines.is_about_spelling(error_line):
            steps_after_edit = next_steps[wasted_calls:]
            is_run_again = any(" ".join(failed.name) in later.command for later in steps_after_edit)
            return Recovery(Remedy(Kind.EDIT), wasted_calls) if is_run_again else None
        if step.has_failed or step.error_line:
            continue
        for worked in invocations.in_line(step.command):
            if not _DOES_NOTHING.isdisjoint(worked.words):
                continue
            if _overrides_safeguard(failed, worked):
                return None
            if worked.words == failed.words:
                cause = _changed_environment(failed, error_line, in_between, worked)
                return Recovery(cause, wasted_calls, step.command)
            if remedy := _changed_words(failed, worked, error_line):
                return Recovery(remedy, wasted_calls, step.command)
            in_between.append(worked)
    return None


def _overrides_safeguard(failed: Invocation, worked: Invocation) -> bool:
    """True if the failed program ran again with a word that overrides a safeguard."""
    added_words = {*worked.words, *worked.assignments} - {*failed.words, *failed.assignments}
    return failed.program in worked.words and any(_OVERRIDE.fullmatch(word) for word in added_words)


def _changed_environment(
    failed: Invocation, error_line: str, in_between: list[Invocation], worked: Invocation
) -> Remedy:
    """Return why the same words worked the second time: a folder, a variable, an earlier command, or just a retry.

    `in_between` has the invocations that worked between the two runs.
    """
    # If a missing script is found now, a `cd` on any line since the failure may be why: the shell stays in that folder.
    may_have_moved = [*in_between, worked] if error_lines.missing_script(error_line) else [worked]
    if any(invocation.directory not in (".", failed.directory) for invocation in may_have_moved):
        return Remedy(Kind.FOLDER)
    for assignment in worked.assignments:
        if assignment not in failed.assignments:
            return Remedy(Kind.VARIABLE, new=assignment.partition("=")[0])
    for invocation in in_between:
        prepares = invocation.name != failed.name and any(map(_PREPARES.fullmatch, invocation.name[1:]))
        if prepares and _RELATIVE_PROGRAM.fullmatch(invocation.program):
            return Remedy(Kind.EARLIER_COMMAND, new=" ".join(invocation.name))
    return Remedy(Kind.RETRY)


def _changed_words(failed: Invocation, worked: Invocation, error_line: str) -> Remedy | None:
    """Return the remedy if `worked` is `failed` with one small change, or else None."""
    if failed.words in worked.wrapped:  # `pytest -q` became `uv run pytest -q`
        runner = worked.words[: -len(failed.words)]
        return _replacement(Kind.OTHER_PROGRAM, old=failed.words[:1], new=(*runner, failed.program))
    if worked.words in failed.wrapped:  # `nice deno test` became `deno test`
        runner = failed.words[: -len(worked.words)]
        return _replacement(Kind.OTHER_ARGUMENTS, old=(*runner, worked.program), new=worked.words[:1])
    if failed.program == worked.program:
        return _changed_arguments(failed, worked, error_line)
    return _changed_program(failed, worked, error_line)


def _changed_program(failed: Invocation, worked: Invocation, error_line: str) -> Remedy | None:
    """Return the remedy if the same arguments worked with a related program, such as `uv pip` for `pip`, or None.

    The new program is related if the old one is not installed, if the error names the new one, or if both are package
    managers. A system tool never counts: `ls a` does not replace `tool a`.
    """
    arguments = failed.words[1:]
    new_program = worked.words[: len(worked.words) - len(arguments)]
    if new_program + arguments != worked.words or not 1 <= len(new_program) <= _MAX_WORDS_OF_PROGRAM:
        return None
    if error_lines.missing_program(error_line) == failed.program:
        # If there are no arguments to compare, the names must be alike, as `python` and `python3` are.
        is_related = bool(arguments) or failed.program in worked.program
        if is_related and not worked.is_system_tool:
            return _replacement(Kind.OTHER_PROGRAM, old=failed.words[:1], new=new_program)
        return None
    is_named_in_error = worked.program in re.findall(r"[\w-]+", error_line) and not worked.is_system_tool
    if is_named_in_error or {failed.program, worked.program} <= PACKAGE_MANAGERS:
        # The old program is installed, so replace it only for this subcommand: `pnpm install` for `npm install`.
        subcommand = failed.name[1:2]
        return _replacement(
            Kind.OTHER_PROGRAM, old=(failed.program, *subcommand), new=new_program + subcommand
        )
    return None


def _changed_arguments(failed: Invocation, worked: Invocation, error_line: str) -> Remedy | None:
    """Return the remedy if a few adjacent flags or subcommands differ and the rest is the same, or else None."""
    before, removed, added, after = _difference(failed.words, worked.words)
    if max(len(removed), len(added)) > _MAX_CHANGED_WORDS:
        return None
    name = failed.name[: len(before)]  # the program and the subcommands in front of the change
    next_word = after[:1]

    # `cargo test --nocapture` became `cargo test -- --nocapture`: the flag was meant for another program.
    if not removed and added == ("--",) and next_word:
        return _replacement(Kind.OTHER_ARGUMENTS, old=name + next_word, new=name + added + next_word)

    # Only flags changed, as when `npm ci --fast` became `npm ci`.
    changed = removed + added
    if all(_FLAG.fullmatch(word) for word in changed):
        if any(flag in error_line for flag in changed) or error_lines.rejected_word(error_line):
            return _replacement(Kind.OTHER_ARGUMENTS, old=name + removed, new=name + added)
        # The error is not about a flag, so a flag such as `--quiet` may only have hidden the error.
        return None

    # A subcommand was added or left out, as when `bun test` became `bun run test`.
    is_change_in_name = len(before) < len(failed.name)
    is_other_command = bool(removed and added)  # as when `git push` is followed by `git pull`
    if is_change_in_name and not is_other_command and next_word:
        return _replacement(
            Kind.OTHER_ARGUMENTS, old=before + removed + next_word, new=before + added + next_word
        )
    return None


def _difference(old: tuple[str, ...], new: tuple[str, ...]) -> _Difference:
    """Split two commands into the words that both start with, the words that differ, and those that both end with."""
    start = _shared_length(old, new)
    old_rest, new_rest = old[start:], new[start:]
    end_length = _shared_length(old_rest[::-1], new_rest[::-1])
    removed = old_rest[: len(old_rest) - end_length]
    added = new_rest[: len(new_rest) - end_length]
    return _Difference(before=old[:start], removed=removed, added=added, after=old_rest[len(removed) :])


def _shared_length(first: tuple[str, ...], second: tuple[str, ...]) -> int:
    """Return how many words both start with."""
    pairs = zip(first, second, strict=False)
    return len(list(itertools.takewhile(lambda pair: pair[0] == pair[1], pairs)))


def _replacement(kind: Kind, old: tuple[str, ...], new: tuple[str, ...]) -> Remedy | None:
    """Return the remedy of running `new` in place of `old`.

    Return None if either has more than a program, subcommands and flags, such as a file's name or an absolute path.
    """
    for program, *arguments in (old, new):
        if not _RELATIVE_PROGRAM.fullmatch(program):
            return None
        if not all(is_plain_word(word) or _FLAG.fullmatch(word) or word == "--" for word in arguments):
            return None
    return Remedy(kind, " ".join(old), " ".join(new))
