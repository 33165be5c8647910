"""The paths that the words of a shell command stand for."""

import glob
import os
import re

from tacitlint.core import globs, roots
from tacitlint.core.errors import UserError
from tacitlint.gates.command_line import CommandLine
from tacitlint.gates.tamper import find_command
from tacitlint.gates.tamper.file_set import FileSet, location
from tacitlint.lint.shell import arguments, runners, shell

FOUND = "{}"  # the word for the paths that `find` or `xargs` hands to a program
# `-I %`, `-0I%`, `-J %`, `--replace=%`, and `-i`, whose placeholder is `{}` unless one is attached.
_PLACEHOLDER_FLAG = re.compile(r"(?:^| )(?:-[0rtp]*(?:[IJ] ?|i)|--replace=?)(?P<placeholder>\S*)")


def expand(word: str, directory: str) -> list[str]:
    """Return the absolute paths that a shell in `directory` makes of a word, by expanding braces and globs.

    Paths that depend on a shell variable are left out.
    """
    if not word or shell.UNKNOWN in word:
        return []
    paths = []
    for alternative in expand_braces(word):
        pattern = roots.native_path(alternative)
        # After `cd $DIR`, `directory` names no real folder, so only an absolute pattern can be expanded.
        if os.path.isabs(pattern) or os.path.isdir(directory):
            matches = glob.glob(pattern, root_dir=directory)
            # The shell keeps a pattern that matches nothing.
            paths += [os.path.join(directory, path) for path in matches or [pattern]]
    return paths


def with_found(command: shell.Command, operands: list[str]) -> list[str]:
    """Return a command's operands, with `FOUND` at the place where `xargs` inserts the paths that it reads.

    `xargs rm a` gives `["a", FOUND]`, and `xargs -I % mv % b` gives `[FOUND, "b"]`. If `xargs` does not run the
    command, the operands are unchanged.
    """
    xargs = _layer_of("xargs", command)
    if xargs is None:
        return operands
    inner_command = runners.inner_command("xargs", xargs.arguments)
    xargs_options = xargs.arguments[: len(xargs.arguments) - len(inner_command)]
    flag = _PLACEHOLDER_FLAG.search(" ".join(xargs_options))
    if flag is None:
        return [*operands, FOUND]
    # A flag with no placeholder means `{}`, which is already `FOUND`.
    return [FOUND if word == flag["placeholder"] else word for word in operands]


def found_paths(command: shell.Command, line: CommandLine, files: FileSet) -> list[str]:
    """Return the paths that `find` or `xargs` hands to a command, or [] if they cannot be told.

    They can be told for `find -exec`, and for `xargs` straight after `find`, `ls` or `echo`. For `find`, the disk
    is not searched: only `files` and their parent folders are candidates.
    """
    source = _command_that_lists_paths(command, line)
    directory = line.resolve(source.working_directory())
    if source.program in ("ls", "echo"):
        parsed = arguments.parse(source.program, source.arguments)
        named = [path for word in parsed.operand_texts() for path in expand(word, directory)]
        # Without `-d`, `ls` prints the bare names inside a folder, which do not lead back into it.
        prints_folders = source.program == "echo" or "-d" in parsed.flags or "--directory" in parsed.flags
        return list(filter(os.path.exists if prints_folders else os.path.isfile, named))
    if source.program != "find":
        return []
    paths = []
    for word in find_command.start_points(source.arguments):
        for start in expand(word, directory):
            for file in files.files:
                paths += find_command.selected_on_way(source.arguments, location(start), file)
    return list(dict.fromkeys(paths))


def _command_that_lists_paths(command: shell.Command, line: CommandLine) -> shell.Command:
    """Return the command that is piped into `xargs`, or the `find` of an `-exec`, or else `command` itself."""
    earlier_commands = line.commands[: line.commands.index(command)]
    if _layer_of("xargs", command) and command.is_piped and earlier_commands:
        return earlier_commands[-1]
    if command.program != "find" and _layer_of("find", command):
        # The command of an `-exec` has only some of `find`'s arguments. The whole `find` is an earlier command.
        return next(earlier for earlier in reversed(earlier_commands) if earlier.program == "find")
    return command


def _layer_of(program: str, command: shell.Command) -> shell.Layer | None:
    """Return the part of a command that runs `program`, such as `xargs` in `sudo xargs rm`, or None."""
    return next((layer for layer in command.layers if layer.program == program), None)


def expand_braces(word: str) -> list[str]:
    """Return `a.py` and `b.py` for `{a,b}.py`. A word with too many alternatives is returned unexpanded."""
    try:
        return globs.expand_braces(word)
    except UserError:  # too many alternatives, as in a `sed` script with several `{1,3}`
        return [word]
