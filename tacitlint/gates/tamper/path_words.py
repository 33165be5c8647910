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
    """Return the absolute paths that the shell makes of a word, or none if they depend on a variable."""
    if not word or shell.UNKNOWN in word:
        return []
    paths = []
    for alternative in expand_braces(word):
        pattern = roots.native_path(alternative)
        if os.path.isabs(pattern) or os.path.isdir(directory):  # the directory is not there after `cd $DIR`
            matches = glob.glob(pattern, root_dir=directory)
            # The shell keeps a pattern that matches nothing.
            paths += [os.path.join(directory, path) for path in matches or [pattern]]
    return paths


def with_found(command: shell.Command, operands: list[str]) -> list[str]:
    """Return a command's operands with `FOUND` where `xargs` adds its own: at the end, or for a placeholder."""
    xargs = _layer_of("xargs", command)
    if xargs is None:
        return operands
    xargs_word_count = len(xargs.arguments) - len(runners.inner_command("xargs", xargs.arguments))
    flag = _PLACEHOLDER_FLAG.search(" ".join(xargs.arguments[:xargs_word_count]))
    if flag is None:
        return [*operands, FOUND]
    return [FOUND if word == flag["placeholder"] else word for word in operands]


def found_paths(command: shell.Command, line: CommandLine, files: FileSet) -> list[str]:
    """Return what `FOUND` stands for in a command, as far as that concerns `files`.

    That is known for `find -exec`, and for `xargs` straight after `find`, `ls` or `echo`.
    """
    earlier_commands = line.commands[: line.commands.index(command)]
    source = command  # the command that lists the paths
    if _layer_of("xargs", command) and command.is_piped and earlier_commands:
        source = earlier_commands[-1]
    elif command.program != "find" and _layer_of("find", command):
        # The command of an `-exec` has only a part of the arguments of its `find`, which is listed before it.
        source = next(earlier for earlier in reversed(earlier_commands) if earlier.program == "find")
    directory = line.resolve(source.working_directory())
    if source.program in ("ls", "echo"):
        words = arguments.parse(source.program, source.arguments).operand_texts()
        return [path for word in words for path in expand(word, directory) if os.path.isfile(path)]
    if source.program != "find":
        return []
    paths = []
    for word in find_command.start_points(source.arguments):
        for start in expand(word, directory):
            for file in files.files:
                paths += find_command.selected_on_way(source.arguments, location(start), file)
    return list(dict.fromkeys(paths))


def _layer_of(program: str, command: shell.Command) -> shell.Layer | None:
    """Return the part of a command that runs `program`, such as `xargs` in `sudo xargs rm`, or None."""
    return next((layer for layer in command.layers if layer.program == program), None)


def expand_braces(word: str) -> list[str]:
    """Return `a.py` and `b.py` for `{a,b}.py`."""
    try:
        return globs.expand_braces(word)
    except UserError:  # it has very many alternatives, as a script for `sed` with several `{1,3}` does
        return [word]
