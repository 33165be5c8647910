"""What a shell carries from one command to the next: its folder, its exports and a function's arguments."""

import posixpath
import re
from collections.abc import Iterable
from typing import NamedTuple

from tacitlint.core import roots
from tacitlint.lint.shell.shell_tree import UNKNOWN

# Each command holds a copy of the state, so these limits keep a line's cost linear.
_MAX_PATH_LENGTH = 4096
_MAX_REMEMBERED = 100  # of variables, and of folders that `pushd` left

_ABSOLUTE_PATH = re.compile(r"/|[A-Za-z]:[/\\]")


class State(NamedTuple):
    """The shell's state at one point in a command line.

    A folder is absolute, or relative to where the line starts. It ends in `UNKNOWN` if it is not fully known.
    """

    directory: str = "."
    previous_directory: str = UNKNOWN  # where `cd -` goes
    pushed_directories: tuple[str, ...] = ()  # where each `popd` goes, the next one last
    exported: tuple[str, ...] = ()  # `NAME=value` words
    parameters: tuple[str, ...] | None = None  # `$1`, `$2` and so on, or None if they are not known

    def after(self, program: str, arguments: list[str]) -> "State":
        """Return the state after a command has succeeded. Only a few of the shell's builtins change it."""
        # A lone `-`, as in `cd -`, is not a flag.
        operands = [word for word in arguments if word == "-" or not word.startswith("-")]
        if program == "cd":
            return self._after_cd(operands[0] if operands else "~")
        if program in ("pushd", "popd"):
            return self._after_pushd_or_popd(program, arguments)
        if variables := exported_variables(program, arguments):
            exported = with_variables(self.exported, variables)
            return self._replace(exported=tuple(exported[-_MAX_REMEMBERED:]))
        if program == "unset":
            return self._replace(
                exported=tuple(word for word in self.exported if _name(word) not in operands)
            )
        if program == "shift":
            return self._after_shift(operands[0] if operands else "1")
        if program == "set" and _sets_parameters(arguments):
            return self._replace(parameters=None)
        return self

    def with_unknown_directory(self) -> "State":
        return self._replace(directory=enter(self.directory, UNKNOWN))

    def _after_pushd_or_popd(self, program: str, arguments: list[str]) -> "State":
        if program == "pushd" and len(arguments) == 1 and not arguments[0].startswith(("+", "-")):
            pushed = (*self.pushed_directories, self.directory)[-_MAX_REMEMBERED:]
            return self._after_cd(arguments[0])._replace(pushed_directories=pushed)
        if program == "popd" and not arguments and self.pushed_directories:
            return self._replace(
                directory=self.pushed_directories[-1],
                previous_directory=self.directory,
                pushed_directories=self.pushed_directories[:-1],
            )
        # Other forms, such as `pushd +1` or a `popd` with no `pushd` in this line, leave every folder unknown.
        return State(directory=UNKNOWN, exported=self.exported, parameters=self.parameters)

    def _after_shift(self, count: str) -> "State":
        """Drop the first `count` parameters. If `count` is not a plain number, the parameters become unknown."""
        if self.parameters is None or not re.fullmatch(r"[0-9]{1,9}", count):
            return self._replace(parameters=None)
        return self._replace(parameters=self.parameters[int(count) :])

    def _after_cd(self, target: str) -> "State":
        directory = self.previous_directory if target == "-" else enter(self.directory, target)
        return self._replace(directory=directory, previous_directory=self.directory)


def _sets_parameters(arguments: list[str]) -> bool:
    """True if `set` replaces `$1`, `$2` and so on, as `set a` and `set -- a` do, and `set -o pipefail` does not."""
    words = iter(arguments)
    for word in words:
        if word == "--" or not word.startswith(("-", "+")):
            return True
        if "o" in word:  # the next word is the name of an option
            next(words, None)
    return False


def enter(directory: str, target: str) -> str:
    """Return the folder that `cd target` leads to from `directory`.

    If only the start of the path is known, `UNKNOWN` replaces the rest: `cd a/$B/c` leads to `a/` + `UNKNOWN`.
    """
    target = re.sub(r"[*?]", UNKNOWN, target)  # only the shell knows what a glob matches
    if UNKNOWN not in target:
        target = roots.native_path(target)  # expands `~`, and Git Bash's `/c/a` on Windows
    path = target if _ABSOLUTE_PATH.match(target) else posixpath.join(directory, target)
    if len(path) > _MAX_PATH_LENGTH or target.startswith("~"):  # a `~` that was not expanded, as in `~-`
        return UNKNOWN
    if UNKNOWN in path:  # what follows an unknown part tells nothing, as in `$A/..`
        known_folder = posixpath.dirname(path.partition(UNKNOWN)[0])
        path = posixpath.join(known_folder, UNKNOWN)
    return posixpath.normpath(path)


def merge(*states: State | None) -> State | None:
    """Return what is known of a shell that is in one of several states. Return None if all are None."""
    merged = None
    for state in states:
        if state is not None:
            merged = state if merged is None else _merge_two(merged, state)
    return merged


def _merge_two(first: State, second: State) -> State:
    """Keep what both states agree on, and the exports of both. The rest becomes unknown."""
    if first == second:
        return first
    stacks_agree = first.pushed_directories == second.pushed_directories
    return State(
        directory=_either_folder(first.directory, second.directory),
        previous_directory=_either_folder(first.previous_directory, second.previous_directory),
        pushed_directories=first.pushed_directories if stacks_agree else (),
        # In `source env.sh && export CI=1; make`, the export may be skipped, but it is meant for `make`.
        exported=tuple(with_variables(first.exported, second.exported)[-_MAX_REMEMBERED:]),
        parameters=first.parameters if first.parameters == second.parameters else None,
    )


def exported_variables(program: str, arguments: list[str]) -> list[str]:
    """Return `NAME=value` for each variable that a command exports. After `export NAME`, the value is `UNKNOWN`."""
    flags = "".join(word for word in arguments if word.startswith("-"))
    is_export = program == "export" and "n" not in flags  # `export -n` takes an export back
    is_exporting_declaration = program in ("declare", "typeset", "local") and "x" in flags
    if not is_export and not is_exporting_declaration:
        return []
    variables = [word for word in arguments if not word.startswith("-")]
    return [word if "=" in word else f"{word}={UNKNOWN}" for word in variables]


def with_variables(earlier: Iterable[str], later: Iterable[str]) -> list[str]:
    """Return the `NAME=value` words of both, with only the last value of each name."""
    return list({_name(word): word for word in (*earlier, *later)}.values())


def _name(assignment: str) -> str:
    return assignment.partition("=")[0]


def _either_folder(first: str, second: str) -> str:
    """Return what is known of a folder that is either `first` or `second`: `a/` + `UNKNOWN` for `a/b` and `a/c`."""
    if first == second:
        return first
    shared_names = []
    for first_name, second_name in zip(first.split("/"), second.split("/"), strict=False):
        if first_name != second_name:
            break
        shared_names.append(first_name)
    return enter(".", "/".join([*shared_names, UNKNOWN]))
