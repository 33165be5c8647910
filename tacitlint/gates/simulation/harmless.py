"""The commands that can stand before a commit or a push without changing what it will hold.

A line's `commands` include nested ones, such as those of `bash -c '...'` or `find -exec`. Callers test each
of them, so a command that only runs a nested command is harmless in itself.
"""

import os
import re

from tacitlint.core.project import Project
from tacitlint.gates.command_line import CommandLine
from tacitlint.gates.simulation import git_options
from tacitlint.lint.shell import runners, shell

_PROGRAMS = {
    # The shell's own
    *("cd", "pushd", "popd", "pwd", "export", "declare", "typeset", "local", "readonly", "set", "unset"),
    *("true", "false", ":", "test", "[", "exit", "return", "break", "continue", "wait", "shift", "shopt"),
    *("read", "mapfile", "readarray", "type", "command", "echo", "printf"),
    # Programs that only print
    *("ls", "cat", "grep", "egrep", "rg", "head", "tail", "wc", "cut", "tr", "nl", "tac", "paste", "column"),
    *("jq", "diff", "cmp", "comm", "stat", "du", "basename", "dirname", "realpath", "readlink", "which"),
    *("date", "seq", "expr", "whoami", "id", "hostname", "uname", "printenv", "sha256sum", "shasum"),
    *("sleep", "mkdir"),  # git does not see an empty folder
    # PowerShell's
    *("select-object", "sort-object", "measure-object", "out-string", "test-path", "split-path", "join-path"),
    *("get-date", "start-sleep", "write-error", "write-warning"),
}
# These only print. They may write if an argument matches the regex, as `-o` does for `sort` and `-i` for `sed`.
_SIGN_OF_WRITING = {
    "sort": r"^-[a-zA-Z]*o|^--o",
    "uniq": r"^[^-]",  # any operand, since a second one would be its output
    "sed": r"^-[a-zA-Z]*[iIf]|^--(in-place|file)|\b[wWe](\s|$)",
    "awk": r"^-[if]|[>|]|system",
    "find": r"^-(delete|fprint|fls)",  # not `-exec`, whose nested command is tested separately
}
_GIT_VERBS = {
    *("status", "diff", "log", "show", "fetch", "grep", "blame", "describe", "shortlog", "cherry", "version"),
    *("rev-parse", "rev-list", "ls-files", "ls-remote", "ls-tree", "cat-file", "show-ref", "for-each-ref"),
    *("merge-base", "name-rev", "diff-index", "diff-files", "diff-tree", "check-ignore", "check-attr"),
}
_LISTING_FLAGS = {"-a", "-r", "-v", "-vv", "--list", "--show-current"}  # of `git branch` and `git remote`


def is_harmless(command: shell.Command, line: CommandLine) -> bool:
    """Return True if a command surely leaves every working tree, index and branch as it is."""
    output_paths = [os.path.join(command.directory, file) for file in _outputs(command)]
    if not all(_is_outside_git(path, line) for path in output_paths):
        return False
    if command.program == "tee":  # it writes only to `output_paths`
        return True
    # `:` is a dummy input, so that a shell which takes its script from stdin is recognised too.
    runs_script = bool(runners.inner_script(command.program, command.arguments, input_text=":"))
    if runs_script and _has_nested_commands(command, line):
        return True  # each command of the script is tested separately
    if command.program == "git":
        return _is_harmless_git(git_options.parse(command.arguments))
    if sign := _SIGN_OF_WRITING.get(command.program):
        return not any(re.search(sign, word) for word in command.arguments)
    return command.program in _PROGRAMS


def _outputs(command: shell.Command) -> list[str]:
    """Return the files that a command's output is written to, by a redirect or by `tee`."""
    if command.program == "tee":
        return command.outputs + runners.skip_flags(command.arguments)
    return command.outputs


def _has_nested_commands(command: shell.Command, line: CommandLine) -> bool:
    """Return True if some of the line's commands are nested in `command`, as the script of `bash <<EOF` is."""
    parent_indexes = {other.parent_index for other in line.commands if other.parent_index is not None}
    return any(line.commands[index] == command for index in parent_indexes)


def _is_harmless_git(call: git_options.GitCall) -> bool:
    """Return True if a git command only reads, fetches, or changes a `user.*` setting."""
    match call.verb, call.operands:
        case ("remote", ["get-url" | "show", *_]) | ("stash" | "worktree", ["list", *_]):
            return True
        case "branch" | "remote", _:
            return _LISTING_FLAGS.issuperset(call.words)
        case "symbolic-ref", [_name]:  # with a second operand, it moves that ref
            return "-d" not in call.words and "--delete" not in call.words
        case "config", [] | [_] | ["get", _]:  # no value is given, so this only reads
            return not call.has("edit", "unset", "unset-all", "remove-section")
        case "config", [name, *_]:
            return name.startswith("user.")
    return call.verb in _GIT_VERBS and not any(word.startswith("--output") for word in call.words)


def _is_outside_git(path: str, line: CommandLine) -> bool:
    """Return True if a path is surely in no repository, as `/dev/null` is. False if it has an unknown part."""
    return shell.UNKNOWN not in path and Project.find(line.resolve(path)).git_dir is None
