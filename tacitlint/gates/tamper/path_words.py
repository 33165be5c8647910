"""The paths that the words of a shell command stand for."""

import glob
import os

from tacitlint.core import globs
from tacitlint.core.errors import UserError
from tacitlint.gates.command_line import CommandLine
from tacitlint.gates.tamper import find_command
from tacitlint.gates.tamper.file_set import FileSet, location
from tacitlint.lint.syntax import arguments, shell

FOUND = "{}"  # the word for the paths that `find` or `xargs` hands to a program


def expand(word: str, directory: str) -> list[str]:
    """Return the absolute paths that the shell makes of a word, or none if they depend on a variable."""
    if not word or shell.UNKNOWN in word:
        return []
    paths = []
    for alternative in _expand_braces(word):
        pattern = os.path.expanduser(alternative)
        if os.path.isabs(pattern) or os.path.isdir(directory):  # the directory is not there after `cd $DIR`
            matches = glob.glob(pattern, root_dir=directory)
            # The shell keeps a pattern that matches nothing.
            paths += [os.path.join(directory, path) for path in matches or [pattern]]
    return paths


def gets_more_operands(command: shell.Command) -> bool:
    """Tell whether `xargs` adds operands after a command's own. With `-I`, it fills in a placeholder instead."""
    xargs = _layer_of("xargs", command)
    return xargs is not None and not any(word.startswith("-I") for word in xargs.arguments)


def found_paths(command: shell.Command, line: CommandLine, files: FileSet) -> list[str]:
    """Return what `FOUND` stands for in a command, as far as that concerns `files`.

    That is known for `find -exec`, and for `xargs` straight after `find`, `ls` or `echo`.
    """
    source = command
    if _layer_of("xargs", command) and command.is_piped:
        source = line.commands[line.commands.index(command) - 1]
    directory = line.resolve(source.working_directory())
    if source.program in ("ls", "echo"):
        words = arguments.parse(source.program, source.arguments).operand_texts()
        return [path for word in words for path in expand(word, directory) if os.path.isfile(path)]
    find = _layer_of("find", source)
    if find is None:
        return []
    paths = []
    for word in find_command.start_points(find.arguments):
        for start in expand(word, directory):
            for file in files.files:
                paths += find_command.selected_on_way(find.arguments, location(start), file)
    return list(dict.fromkeys(paths))


def _layer_of(program: str, command: shell.Command) -> shell.Layer | None:
    return next((layer for layer in command.layers if layer.program == program), None)


def _expand_braces(word: str) -> list[str]:
    try:
        return globs.expand_braces(word)
    except UserError:  # it has very many alternatives, as a script for `sed` with several `{1,3}` does
        return [word]
