"""Word the advice for a command that keeps failing, and add a check if the command itself is wrong.

An invocation is one program with its arguments. A remedy is the change after which the failed command worked.
"""

import re
from typing import NamedTuple

from tacitlint.core.schema import Table
from tacitlint.core.severity import Severity
from tacitlint.learn.failures.invocations import INTERPRETER, SYSTEM_TOOLS, Invocation, is_plain_word
from tacitlint.learn.failures.remedies import Kind, Remedy
from tacitlint.learn.observing import error_lines

# Plugins add subcommands and flags to these programs, so a word that one machine rejects may work on another.
_EXTENSIBLE_PROGRAMS = {"brew", "cargo", "docker", "dotnet", "gh", "git", "helm", "kubectl", "pytest"}
_FLAG_OR_NUMBER = re.compile(r"--?\w.*|\d+|[0-9a-f]{7,}")  # a commit's hash counts as a number
# The start of a line, with any earlier commands, such as `git fetch && `. Those may hold no quote, backslash or
# comment, after which a regex could not tell text from commands.
_START_OF_COMMAND = r"""^(?:[^'"`#\\\n]*[;&|] *)?"""
_ARGUMENT = r""" +(?!-- )[^\s'";&|]+"""  # one unquoted argument other than `--`


class Advice(NamedTuple):
    text: str  # may quote the agent's commands, but never a program's output
    subject: str  # the command that the advice is about
    check: Table | None = None


class _Rejection(NamedTuple):
    """A word that a program does not know."""

    command: str  # the command's name up to that word, such as `gh pr diff --stat`
    is_certain: bool  # if not, the word may be wrong only together with another argument


def on_environment(name: str, error_line: str, remedy: Remedy | None) -> Advice | None:
    """Return advice for the command `name` if it only lacks quotes, a login, a folder, a variable or an earlier step.

    Return None for any other failure. The advice has no check, since the command itself is right.
    """
    if error_lines.is_unmatched_glob(error_line):
        text = "Quote a path with brackets, and a glob that may match nothing: zsh runs no command otherwise."
        return Advice(text, subject=name)
    # A failed test may mention a login too: `assert 'not logged in'`.
    if error_lines.needs_login(error_line) and not error_lines.is_about_code(error_line):
        program = name.partition(" ")[0]
        return Advice(f"`{program}` needs a login: ask the user first.", subject=program)
    match remedy:
        case Remedy(kind=Kind.FOLDER):
            text = f"Name the folder for `{name}`, as in `cd FOLDER && {name}`: the shell may be in another."
        case Remedy(kind=Kind.VARIABLE):
            text = f"Set `{remedy.new}` for `{name}`."
        case Remedy(kind=Kind.EARLIER_COMMAND):
            text = f"Run `{remedy.new}` before `{name}`."
        case _:
            return None
    return Advice(text, subject=name)


def against_command(invocation: Invocation, error_line: str, remedy: Remedy | None) -> Advice | None:
    """Return advice not to run a command, or None if nothing shows that the command itself is wrong.

    The command is wrong if another program worked in its place, if its program is not installed, or if the program
    rejects one of its words. An error such as "the branch is not fully merged" gives None.

    The advice's check is a mere warning if the command may be right elsewhere, or if no replacement is known.
    """
    is_missing = error_lines.missing_program(error_line) == invocation.program
    rejection = _rejection(invocation, error_line)
    is_doubtful = is_missing or (rejection and _may_work_elsewhere(rejection, invocation, error_line))
    severity = Severity.WARNING if is_doubtful else Severity.ERROR

    if remedy and remedy.kind is Kind.OTHER_PROGRAM:
        if INTERPRETER.fullmatch(remedy.old):  # plain `python` may be right for other scripts
            severity = Severity.WARNING
        elif remedy.new.endswith(f" {remedy.old}"):  # a runner was added: `uv run` works on any machine
            severity = Severity.ERROR
        return _run_instead(remedy, _program_as_typed(remedy.old), severity)
    if is_missing:
        # No check: there is no other program to suggest, and colleagues may have this program installed.
        return Advice(f"`{invocation.program}` is not installed here.", invocation.program)
    if rejection is None:
        return None
    banned = rejection.command
    if remedy and remedy.old == banned:
        return _run_instead(remedy, _with_rejected_word(banned), severity)
    # Only warn: this machine's program may be at fault, and a blocked agent would have nothing to run instead.
    check = _check(banned, _with_rejected_word(banned), Severity.WARNING)
    return Advice(f"Never run `{banned}`.", banned, check)


def _run_instead(remedy: Remedy, command_table: Table, severity: Severity) -> Advice:
    """Return the advice to run the remedy's new command, with a check against the old command."""
    check = _check(remedy.old, command_table, severity, instead=remedy.new)
    return Advice(f"Run `{remedy.new}`, not `{remedy.old}`.", remedy.old, check)


def _rejection(invocation: Invocation, error_line: str) -> _Rejection | None:
    """Return the rejection if the error says that the program does not know one of its flags or subcommands.

    Return None if the error names no word of the invocation, if the word is some other argument, or if the word may
    be meant for a script that the program runs.
    """
    rejected = error_lines.rejected_word(error_line) or error_lines.missing_script(error_line)
    if not rejected:
        return None
    words = invocation.words
    indexes = (index for index in range(1, len(words)) if error_lines.is_same_word(rejected, words[index]))
    index = next(indexes, None)
    if index is None or "--" in words[:index]:  # a program passes on the words after `--`
        return None
    if words[index].startswith("-"):
        return _rejection_of_flag(invocation, index)
    is_subcommand = all(map(is_plain_word, words[1 : index + 1]))
    return _Rejection(" ".join(words[: index + 1]), is_certain=True) if is_subcommand else None


def _rejection_of_flag(invocation: Invocation, flag_index: int) -> _Rejection | None:
    """Return the rejection of the flag at an index of `invocation.words`, or None if it may be a script's flag."""
    flag = invocation.words[flag_index].partition("=")[0]
    name = invocation.name[:flag_index]  # the program and its subcommands
    between_name_and_flag = invocation.words[len(name) : flag_index]
    is_certain = all(_FLAG_OR_NUMBER.fullmatch(word) for word in between_name_and_flag)
    # Any other word in between may name a script. In `node a.js --x` or `go run ./a --x`, the flag is the script's.
    may_run_a_script = len(name) == 1 or "run" in name or "exec" in name
    if not is_certain and may_run_a_script and not invocation.is_system_tool:
        return None
    return _Rejection(" ".join([*name, flag]), is_certain)


def _may_work_elsewhere(rejection: _Rejection, invocation: Invocation, error_line: str) -> bool:
    """True if the command may be right with other arguments, in another folder or on a colleague's machine."""
    if not rejection.is_certain or error_lines.missing_script(error_line):
        return True
    # The flags of system tools differ between machines. A tool's error starts with its name: "grep: invalid option".
    if invocation.is_system_tool or error_line.partition(":")[0] in SYSTEM_TOOLS:
        return True
    program, *arguments = rejection.command.split()
    # A plugin may add a word right after the program, as in `cargo nextest`.
    return program in _EXTENSIBLE_PROGRAMS and len(arguments) == 1


def _check(banned: str, command_table: Table, severity: Severity, instead: str = "") -> Table:
    """Return the keys of a check file that forbids a command.

    The check's good example is `instead`, or else a line that only prints the banned command.
    """
    good = instead or f"echo '{banned}'"
    return {"severity": severity.value, "bad": [banned], "good": [good], "command": command_table}


def _program_as_typed(banned: str) -> Table:
    """Return a check's `[command]` table that matches `banned` only at the start of a line, or after one `cd`.

    It uses the key `regex`, because the key `match` would also catch `uv run pytest` and `.venv/bin/pip install`,
    which may work. A command with `-g` or `--global` may work too, so the regex lets it pass.
    """
    words = r"\s+".join(map(re.escape, banned.split()))
    return {"regex": rf"^(?:cd \S+ && )?{words}(?=\s|$)(?!.* (?:-g|--global)\b)"}


def _with_rejected_word(banned: str) -> Table:
    """Return a check's `[command]` table that matches `banned`, whose last word the program has rejected."""
    *earlier_words, word = banned.split()
    if not word.startswith("-"):
        return {"match": banned}
    # Match the flag only after the subcommand: `git log --no-pager` is wrong, but `git --no-pager log` is right.
    words = r"\s+".join(map(re.escape, earlier_words))
    return {"regex": rf"{_START_OF_COMMAND}{words}(?:{_ARGUMENT})*?\s+{word}(?=[\s=]|$)"}
