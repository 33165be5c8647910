"""Tell whether a shell line would weaken or skip a check."""

import glob
import os
import re
from collections.abc import Iterator

from tacitlint.core.project import Project
from tacitlint.core.roots import SETTINGS_FILE
from tacitlint.gates import command_text, skips
from tacitlint.gates.command_line import CommandLine
from tacitlint.gates.tamper import configuration
from tacitlint.lint import check_paths
from tacitlint.lint.syntax import arguments, shell

_PROGRAMS_THAT_CHANGE_FILES = ("rm", "mv", "unlink", "truncate", "tee")
_IN_PLACE_FLAG = re.compile(r"-\w*i|--in-place")  # `sed -i`, or a bundle of flags such as `perl -pi`


def question_about_command(project: Project, line: CommandLine) -> str | None:
    """Return why the user must approve a shell line, or None."""
    if not command_text.may_tamper(line.text, line.cwd, project.checks_folder):
        return None
    for command in line.commands:
        if skips.ids_from_command(command, line.text):
            return "This command skips a check, by TACITLINT_SKIP or a Tacitlint-Ignore trailer."
        if command.program == "tacitlint" and _weakens_checks(command.arguments):
            return f"`tacitlint {' '.join(command.arguments)}` weakens this project's checks."
        for pattern in _changed_globs(command):
            if path := _committed_configuration_in(project, os.path.join(line.cwd, pattern)):
                return f"This command changes or removes {path}, which decides what tacitlint refuses."
    return None


def _weakens_checks(words: list[str]) -> bool:
    """Return True if these arguments of `tacitlint` demote a check, waive findings or remove the hooks."""
    if "--help" in words or "-h" in words:
        return False
    subcommand = next((word for word in words if not word.startswith("-")), "")
    if subcommand == "check":
        return any(word.startswith("--waive-existing") for word in words)
    return subcommand in ("demote", "uninstall")


def _changed_globs(command: shell.Command) -> Iterator[str]:
    """Yield the paths that a command overwrites or removes, as globs relative to the shell line's first folder."""
    # A redirect such as `> out.txt` starts from the shell's folder, `directory`. An operand starts from
    # `working_directory()`, which also follows a flag such as `git -C sub`.
    for redirect_target in command.outputs:
        yield os.path.join(command.directory, redirect_target)
    operands = arguments.parse(command.program, command.arguments).operand_texts()
    if command.program == "git":
        changes_operands = operands[:1] in (["rm"], ["mv"])  # `git rm` or `git mv`
    elif command.program in ("sed", "perl"):
        changes_operands = any(_IN_PLACE_FLAG.match(word) for word in command.arguments)
    else:
        changes_operands = command.program in _PROGRAMS_THAT_CHANGE_FILES
    if changes_operands:
        for operand in operands:
            yield os.path.join(command.working_directory(), operand)


def _committed_configuration_in(project: Project, pattern: str) -> str | None:
    """Return a committed check or settings file that the glob `pattern` matches, or None.

    A file also counts if the glob matches a folder above it.
    """
    # A NUL is `shell.UNKNOWN`, which stands for a part such as `$HOME`. `glob` would raise on it.
    if "\0" in pattern:
        return None
    matches_in_project = filter(None, map(project.relative, glob.glob(pattern)))
    for matched in matches_in_project:
        for path in (*check_paths.listing(project), SETTINGS_FILE):
            is_file_or_folder_above = matched in (path, ".") or path.startswith(f"{matched}/")
            if is_file_or_folder_above and configuration.is_committed(project, path):
                return path
    return None
