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
    """Folders are relative to where the line starts, and hold `UNKNOWN` if the line does not tell them."""

    directory: str = "."
    previous_directory: str = UNKNOWN  # where `cd -` goes
    pushed_directories: tuple[str, ...] = ()  # where each `popd` goes, the next one last
    exported: tuple[str, ...] = ()  # `NAME=value` words
    parameters: tuple[str, ...] | None = None  # `$1`, `$2` and so on, or None if they are not known

    def after(self, program: str, arguments: list[str]) -> "State":
        """Return the state after a command has succeeded. Only a few of the shell's builtins change it."""
        operands = [word for word in arguments if word == "-" or not word.startswith("-")]
        if program == "cd":
            return self._after_cd(operands[0] if operands else "~")
        if program == "pushd" and len(arguments) == 1 and not arguments[0].startswith(("+", "-")):
            pushed = (*self.pushed_directories, self.directory)[-_MAX_REMEMBERED:]
            return self._after_cd(arguments[0])._replace(pushed_directories=pushed)
        if program == "popd" and not arguments and self.pushed_directories:
            *still_pushed, directory = self.pushed_directories
            return State(directory, self.directory, tuple(still_pushed), self.exported, self.parameters)
        if program in ("pushd", "popd"):  # it rotates the stack, or takes a folder that an earlier line left
            return State(directory=UNKNOWN, exported=self.exported, parameters=self.parameters)
        if variables := exported_variables(program, arguments):
            exported = with_variables(self.exported, variables)
            return self._replace(exported=tuple(exported[-_MAX_REMEMBERED:]))
        if program == "unset":
            return self._replace(
                exported=tuple(word for word in self.exported if _name(word) not in operands)
            )
        if program == "shift":
            return self._after_shift(operands[0] if operands else "1")
        if program == "set" and "--" in arguments:  # `set -- a b` replaces `$1`, `$2` and so on
            return self._replace(parameters=None)
        return self

    def with_unknown_directory(self) -> "State":
        return self._replace(directory=enter(self.directory, UNKNOWN))

    def _after_shift(self, count: str) -> "State":
        if self.parameters is None or not re.fullmatch(r"[0-9]{1,9}", count):
            return self._replace(parameters=None)
        return self._replace(parameters=self.parameters[int(count) :])

    def _after_cd(self, target: str) -> "State":
        directory = self.previous_directory if target == "-" else enter(self.directory, target)
        return self._replace(directory=directory, previous_directory=self.directory)


def enter(directory: str, target: str) -> str:
    """Return the folder that `cd target` leads to from `directory`. It ends in `UNKNOWN` if that is not known."""
    target = re.sub(r"[*?]", UNKNOWN, target)  # only the shell knows what a glob matches
    if UNKNOWN not in target:
        target = roots.native_path(target)
    path = target if _ABSOLUTE_PATH.match(target) else posixpath.join(directory, target)
    if len(path) > _MAX_PATH_LENGTH or target.startswith("~"):  # `~-` and the like are left unexpanded
        return UNKNOWN
    if UNKNOWN in path:  # what follows an unknown part tells nothing, as in `$A/..`
        known_folder = posixpath.dirname(path.partition(UNKNOWN)[0])
        path = posixpath.join(known_folder, UNKNOWN)
    return posixpath.normpath(path)


def merge(*states: State | None) -> State | None:
    """Return what is known of a shell that is in one of several states. Return None if all are None."""
    merged = None
    for state in states:
        if state is None or state == merged:
            continue
        if merged is None:
            merged = state
            continue
        stacks_agree = merged.pushed_directories == state.pushed_directories
        merged = State(
            directory=_either_folder(merged.directory, state.directory),
            previous_directory=_either_folder(merged.previous_directory, state.previous_directory),
            pushed_directories=state.pushed_directories if stacks_agree else (),
            # An export of either state is kept: in `source env.sh && export CI=1; make`, it is meant for `make`.
            exported=tuple(with_variables(merged.exported, state.exported)[-_MAX_REMEMBERED:]),
            parameters=state.parameters if merged.parameters == state.parameters else None,
        )
    return merged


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
    """Return the folder if both are the same, and otherwise an unknown one below what they share."""
    if first == second:
        return first
    shared_names = []
    for first_name, second_name in zip(first.split("/"), second.split("/"), strict=False):
        if first_name != second_name:
            break
        shared_names.append(first_name)
    return enter(".", "/".join([*shared_names, UNKNOWN]))
