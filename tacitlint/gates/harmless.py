"""The commands that can stand before a commit or a push without changing what it will hold."""

import os

from tacitlint.core.project import Project
from tacitlint.gates import git_options
from tacitlint.gates.command_line import CommandLine
from tacitlint.lint.syntax import runners, shell

_PROGRAMS = (
    *("cd", "pushd", "popd", "pwd", "export", "declare", "typeset", "set", "unset", "true", ":", "test", "["),
    *(
        "echo",
        "printf",
        "ls",
        "cat",
        "grep",
        "rg",
        "head",
        "tail",
        "wc",
        "cut",
        "tr",
        "sleep",
        "date",
        "mkdir",
    ),
)
_GIT_VERBS = ("status", "diff", "log", "show", "fetch", "rev-parse", "rev-list", "ls-files", "ls-remote")
_LISTING_FLAGS = {"-a", "-r", "-v", "-vv", "--list", "--show-current"}  # of `git branch` and `git remote`


def is_harmless(command: shell.Command, line: CommandLine) -> bool:
    """Return True if a command surely leaves every working tree, index and branch as it is."""
    if not all(_is_outside_git(os.path.join(command.directory, file), line) for file in command.outputs):
        return False
    if runners.inner_script(command.program, command.arguments):
        return True  # the script's commands are listed next, and each is tested by itself
    if command.program != "git":
        return command.program in _PROGRAMS
    call = git_options.parse(command.arguments)
    if call.verb in ("branch", "remote"):
        return _LISTING_FLAGS.issuperset(call.words)
    if call.verb == "config":
        return any(operand.startswith("user.") for operand in call.operands[:1])
    return call.verb in _GIT_VERBS and not any(word.startswith("--output") for word in call.words)


def _is_outside_git(path: str, line: CommandLine) -> bool:
    return shell.UNKNOWN not in path and Project.find(line.resolve(path)).git_dir is None
