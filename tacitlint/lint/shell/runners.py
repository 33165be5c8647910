"""Programs that run another command, such as `sudo`, `npx` and `sh -c`, and how to find that command.

Such a program is a "runner". An "operand" is an argument that is neither a flag nor a flag's value. A "value flag"
takes a value, as `-u` does in `sudo -u root`. A "bundle" is several short flags in one word: `-lc` is `-l -c`.
"""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from tacitlint.lint.shell import cmdlets
from tacitlint.lint.shell.arguments import GIT_VALUE_FLAGS
from tacitlint.lint.shell.runner_table import RUNNERS, SWITCH, Runner
from tacitlint.lint.shell.shell_tree import UNKNOWN

EVALS = ("eval", "invoke-expression", "iex")  # they run a script in the shell itself
POWERSHELLS = ("pwsh", "powershell", "invoke-expression", "iex")  # their scripts are PowerShell
ENVS = ("env", "cross-env")  # they take variables in front of their command

# These run a package's program if its name is not a subcommand of their own, as in `pnpm vitest`.
# Each is listed with its value flags.
_PACKAGE_MANAGERS = {
    "pnpm": ("-C", "-F", "--dir", "--filter"),
    "yarn": ("--cwd",),
    "bun": ("--cwd", "--filter"),
}
_PACKAGE_MANAGER_SUBCOMMANDS = (
    *("a", "add", "audit", "bin", "build", "cache", "check", "config", "create", "dedupe", "deploy", "dlx"),
    *("doctor", "env", "exec", "fetch", "global", "help", "i", "import", "info", "init", "install"),
    *("licenses", "link", "list", "ln", "login", "logout", "ls", "npm", "outdated", "pack", "patch"),
    *("plugin", "pm", "prune", "publish", "rebuild", "remove", "rm", "root", "run", "set", "setup", "start"),
    *("store", "t", "tag", "test", "un", "uninstall", "unlink", "up", "update", "upgrade", "version"),
    *("view", "why", "workspace", "workspaces", "x"),
)

# The flags that name the folder in which a program works.
_DIRECTORY_FLAGS = {
    "bun": ("--cwd",),
    "env": ("-C", "--chdir"),
    "git": ("-C",),
    "make": ("-C", "--directory"),
    "npm": ("--prefix",),
    "pnpm": ("-C", "--dir"),
    "poetry": ("-C", "--directory"),
    "sudo": ("-D", "--chdir"),
    "uv": ("--directory",),
    "yarn": ("--cwd",),
}
# Their other short flags with a value, which must not be read as a bundle: `make -fCustom` has no `-C`.
_OTHER_VALUE_FLAGS = ("-f", "-F", "-g", "-I", "-o", "-p", "-u", "-W")

_NODE_VALUE_FLAGS = ("-r", "-C", "--require", "--import", "--loader", "--conditions", "--env-file")
_NODE_FLAGS_WITHOUT_SCRIPT = ("-", "-c", "-e", "-p", "-pe", "--check", "--eval", "--print", "--run", "--test")
_PYTHON = re.compile(r"python[\d.]*|py")
_PYTHON_VALUE_FLAGS = ("-W", "-X")
# `-m`, which may end a bundle of flags (`-um pip`) and have the module attached (`-mpip`).
_PYTHON_MODULE_FLAG = re.compile(r"-[bBdEiIOPqRsStuvx]*m(?P<module>.*)")
_PYTHON_CODE_FLAG = re.compile(r"-[bBdEiIOPqRsStuvx]*c")  # `-c`, which may end a bundle too
_SHELLS = ("sh", "bash", "zsh", "dash", "ksh")
_SHELL_VALUE_FLAG = re.compile(r"-[A-Za-z]*[oO]|--rcfile|--init-file")  # as in `-euo pipefail`
_PLUS_FLAG = re.compile(r"\+[A-Za-z]+")  # such as `+x`
_SCRIPT_FLAG = re.compile(r"[-+][A-Za-z]*c[A-Za-z]*")  # `-c`, alone or in a bundle such as `-lc`
_SYNTAX_CHECK_FLAG = re.compile(r"-[A-Zceuvx]*n[A-Zceuvx]*")  # with `-n`, a shell runs nothing
_INPUT_FLAG = re.compile(r"[-+][A-Za-z]*s[A-Za-z]*")  # with `-s`, a shell reads its script from its input
_INPUT_FILES = ("/dev/stdin", "/dev/fd/0")
_LOOKUP_FLAG = re.compile(r"-p*[vV][pvV]*")  # with it, `command` only looks a name up
_SHORT_FLAGS = re.compile(r"-(?P<letters>[A-Za-z0-9]+)")  # one flag or a bundle, at the start of a word


class _RunnerCall(NamedTuple):
    command: list[str]
    # A flag that was assumed to take no value. If it does take one, that is the first word of `command`.
    unknown_flag: str = ""


class FindAction(NamedTuple):
    """One `-exec` of `find`."""

    find_arguments: list[str]  # after the previous action, up to and including this `-exec`
    words: list[str]  # the command
    runs_in_folder_of_match: bool  # as with `-execdir`


def inner_command(program: str, arguments: list[str]) -> list[str]:
    """Return the words of the command that a program runs: `git push` for `sudo git push`. Otherwise return [].

    For an interpreter, the command is the script file with its arguments: `a.sh x` for `bash a.sh x`. For a
    PowerShell cmdlet, it is the POSIX command that does the same. For code in a string, as in `sh -c "a; b"`,
    the result is []: `inner_script` returns that code.
    """
    if cmdlets.is_known(program):
        return cmdlets.posix_command(program, arguments)
    if _PYTHON.fullmatch(program):
        return _python_command(arguments)
    if program in _SHELLS:
        flags, operands = _shell_flags_and_operands(arguments)
        runs_no_file = _has_flag(flags, _SCRIPT_FLAG, _SYNTAX_CHECK_FLAG) or _reads_input(flags, operands)
        return [] if runs_no_file else _script_file(operands)
    if program in ("source", "."):
        return _script_file(arguments)
    if program == "node":
        flags = leading_flags(arguments, _NODE_VALUE_FLAGS)
        runs_file = set(flags).isdisjoint(_NODE_FLAGS_WITHOUT_SCRIPT)
        return _script_file(arguments[len(flags) :]) if runs_file else []
    if program in ("pwsh", "powershell"):
        return _after_powershell_flag(arguments, "-file") or _script_file(arguments)
    if program == "cmd":
        return [] if why_unreadable(program, arguments) else _after_cmd_flag(arguments)
    if program == "command" and _has_flag(leading_flags(arguments, ()), _LOOKUP_FLAG):
        return []
    if inner_script(program, arguments):
        return []
    return _runner_call(program, arguments).command or _package_program(program, arguments)


def inner_script(program: str, arguments: list[str], input_text: str = "") -> str:
    """Return the shell code that a program such as `eval` or `sh -c` is given, or "" for any other command.

    `input_text` is the program's standard input. A shell that has neither `-c` nor a script file runs that text.
    """
    if program in EVALS:
        return " ".join(skip_flags(arguments))
    if program in ("pwsh", "powershell"):
        return " ".join(_after_powershell_flag(arguments, "-command"))
    if program in _SHELLS:
        return _shell_script(arguments, input_text)
    if program == "watch":
        # A space in the first operand means shell code, as in `watch "a | b"`. `watch a b` is a plain command.
        operands = _runner_call(program, arguments).command
        return " ".join(operands) if operands and " " in operands[0] else ""
    match program, arguments:
        case "trap", [script, _signal, *_] if not script.startswith("-"):
            return script
        case ("npx", ["-c", script]) | ("env", ["-S", script]):
            return script
        case "su", [*_, "-c", script]:
            return script
        # The `-c` must be flock's own, as it is not in `flock file grep -c x`.
        case "flock", [*_, "-c", script] if _runner_call(program, arguments).command == ["-c", script]:
            return script
    return ""


def why_unreadable(program: str, arguments: list[str]) -> str:
    """Return the reason if a program runs a command that we cannot work out from the arguments, or else ""."""
    if program in ("start-process", "saps"):
        return "what `Start-Process` runs is not read"
    if program in ("pwsh", "powershell") and _after_powershell_flag(arguments, "-encodedcommand"):
        return "an encoded command is not read"
    # With a space or an operator in a word, as in `cmd /c "a & b"`, the words are a script and not one command.
    if program == "cmd" and any(re.search(r"[\s&|]", word) for word in _after_cmd_flag(arguments)):
        return "a script for `cmd` is not read"
    if flag := _runner_call(program, arguments).unknown_flag:
        return f"it is not known whether `{flag}` of `{program}` takes a value"
    return ""


def is_shell(program: str) -> bool:
    return program in _SHELLS


def may_run_input(shell_arguments: list[str]) -> bool:
    """True if a shell may run what is piped into it, as `sh -s a` does and `sh parse.sh` does not."""
    flags, operands = _shell_flags_and_operands(shell_arguments)
    if _has_flag(flags, _SYNTAX_CHECK_FLAG):
        return False
    has_unknown_script = operands[:1] == [UNKNOWN]  # as in `sh -c "$(cat)"` and `sh $FLAGS`
    return has_unknown_script or _reads_input(flags, operands)


def stays_in_shell(program: str) -> bool:
    """True if a runner's command is run by the shell itself, so that `command cd a` changes its folder."""
    return program in ("builtin", "command", "time") or cmdlets.is_known(program)


def find_actions(arguments: list[str]) -> Iterator[FindAction]:
    """Yield each `-exec` or similar action in the arguments of `find`. An action ends at `;` or at `{} +`."""
    find_arguments: list[str] = []
    remaining = iter(arguments)
    for argument in remaining:
        find_arguments.append(argument)
        if argument not in ("-exec", "-execdir", "-ok", "-okdir"):
            continue
        words: list[str] = []
        for word in remaining:
            if word == ";" or (word == "+" and words[-1:] == ["{}"]):
                break
            words.append(word)
        yield FindAction(find_arguments, words, runs_in_folder_of_match=argument.endswith("dir"))
        find_arguments = []


def directory_flag_values(program: str, arguments: list[str]) -> list[str]:
    """Return the folders that a program changes to with a flag such as `-C`, in order."""
    if program not in _DIRECTORY_FLAGS:
        return []
    if program == "git":  # after the subcommand, `-C` means something else
        runner_arguments = leading_flags(arguments, GIT_VALUE_FLAGS)
    else:  # in `sudo make -C a`, the `-C` is not sudo's
        runner_arguments = arguments[: len(arguments) - len(inner_command(program, arguments))]
    value_flags = (*_DIRECTORY_FLAGS[program], *_OTHER_VALUE_FLAGS)
    folders = []
    remaining = iter(runner_arguments)
    for word in remaining:
        if word == "--":
            break
        flag, value = _flag_with_value(word, value_flags)
        if flag in _DIRECTORY_FLAGS[program]:
            folders.append(next(remaining, "") if value is None else value)
    return folders


def skip_flags(arguments: list[str], value_flags: Container[str] = ()) -> list[str]:
    """Return the arguments from the first operand on: `make -j` for `-u root make -j`, if `-u` is a value flag."""
    index = 0
    while index < len(arguments) and arguments[index].startswith("-"):
        flag, attached_value = _flag_with_value(arguments[index], value_flags)
        value_is_next_word = flag and attached_value is None
        index += 2 if value_is_next_word else 1
    return arguments[index:]


def leading_flags(arguments: list[str], value_flags: Container[str]) -> list[str]:
    """Return the flags before the first operand, with their values."""
    operands = skip_flags(arguments, value_flags)
    return arguments[: len(arguments) - len(operands)]


def _flag_with_value(word: str, value_flags: Container[str]) -> tuple[str, str | None]:
    """Find one of `value_flags` in a word, and return that flag and the value that is attached to it.

    If `-C` is a value flag, `-sCweb` gives ("-C", "web"), and `-sC` gives ("-C", None): its value is the next
    word. A word with no value flag gives ("", None).
    """
    name, equals, value = word.partition("=")
    if name in value_flags:
        return name, value if equals else None
    if bundle := _SHORT_FLAGS.match(word):
        for index_in_word, letter in enumerate(bundle["letters"], start=1):  # the dash is at 0
            if f"-{letter}" in value_flags:
                return f"-{letter}", word[index_in_word + 1 :] or None
    return "", None


def _python_command(arguments: list[str]) -> list[str]:
    """Return the module or the script that Python runs, with its arguments. Return [] if there is neither."""
    # Only the flags before the first operand count: the `-m` in `python run.py -m` is meant for run.py.
    flags = leading_flags(arguments, _PYTHON_VALUE_FLAGS)
    for index, flag in enumerate(flags):
        if match := _PYTHON_MODULE_FLAG.fullmatch(flag):
            after_flag = arguments[index + 1 :]
            return [match["module"], *after_flag] if match["module"] else after_flag
        if flag == "-" or _PYTHON_CODE_FLAG.match(flag):  # the code is on stdin, or follows `-c`
            return []
    return _script_file(arguments[len(flags) :])


def _script_file(operands: list[str]) -> list[str]:
    """Return an interpreter's operands if the first is a path with a `.` or `/`, as in `bash a.sh`, or else []."""
    if operands and not operands[0].startswith("-") and re.search(r"[./]", operands[0]):
        return operands
    return []


def _shell_script(arguments: list[str], input_text: str) -> str:
    """Return the code that a shell is given after `-c` or on its input, or "" if it runs no such code."""
    flags, operands = _shell_flags_and_operands(arguments)
    if _has_flag(flags, _SYNTAX_CHECK_FLAG):
        return ""
    if _has_flag(flags, _SCRIPT_FLAG):
        return operands[0] if operands else ""
    return input_text if _reads_input(flags, operands) else ""


def _reads_input(flags: list[str], operands: list[str]) -> bool:
    """True if a shell with these flags and operands takes its script from its standard input."""
    if _has_flag(flags, _SCRIPT_FLAG):
        return False
    return not operands or operands[0] in _INPUT_FILES or _has_flag(flags, _INPUT_FLAG)


def _shell_flags_and_operands(arguments: list[str]) -> tuple[list[str], list[str]]:
    """Return a shell's own flags with their values, and the words after them."""
    # `+x` switches off what `-x` switches on, and is a flag just the same.
    with_dashes = [f"-{word[1:]}" if _PLUS_FLAG.fullmatch(word) else word for word in arguments]
    value_flags = {word for word in with_dashes if _SHELL_VALUE_FLAG.fullmatch(word)}
    # Only the flags before the first operand count: the `-c` in `sh run.sh -c` is meant for run.sh.
    count = len(leading_flags(with_dashes, value_flags))
    return arguments[:count], arguments[count:]


def _has_flag(flags: list[str], *patterns: re.Pattern[str]) -> bool:
    return any(pattern.fullmatch(flag) for flag in flags for pattern in patterns)


def _after_powershell_flag(arguments: list[str], flag: str) -> list[str]:
    """Return the words after one of PowerShell's flags, or [] if the flag is not there.

    PowerShell ignores case and accepts abbreviations, so `-C` and `-Com` both count as the flag `-command`.
    """
    for index, word in enumerate(arguments):
        if len(word) > 1 and flag.startswith(word.lower()):
            return arguments[index + 1 :]
        if word.lower().endswith(".ps1"):  # the later flags are meant for that script
            break
    return []


def _after_cmd_flag(arguments: list[str]) -> list[str]:
    """Return the words after the `/c` of Windows' `cmd`, which Git Bash spells `//c`."""
    for index, word in enumerate(arguments):
        if word.lower() in ("/c", "//c"):
            return arguments[index + 1 :]
    return []


def _runner_call(program: str, arguments: list[str]) -> _RunnerCall:
    """Return the command that a runner such as `sudo` or `uv run` runs. It is empty for a program not in `RUNNERS`."""
    for name, runner in RUNNERS.items():
        runner_program, *subcommands = name.split()
        if runner_program != program:
            continue
        operands = skip_flags(arguments, runner.value_flags.split())  # as in `uv --quiet run`
        if operands[: len(subcommands)] != subcommands:
            continue
        if runner.needs_double_dash:
            command = arguments[arguments.index("--") + 1 :] if "--" in arguments else []
            return _RunnerCall(command)
        # With no subcommand, keep the flags: `_call_after_flags` must see whether the last is an unknown one.
        words_after_name = operands[len(subcommands) :] if subcommands else arguments
        return _call_after_flags(runner, words_after_name)
    return _RunnerCall(command=[])


def _call_after_flags(runner: Runner, words: list[str]) -> _RunnerCall:
    """Return the command in the words after a runner's name: `make` for the `-k 1 5 make` of `timeout`.

    If the last flag is a long one that we don't know, it may take a value, and the command may start a word
    later. Such a flag is returned as `unknown_flag`, unless no later word could be the program.
    """
    value_flags = runner.value_flags.split()
    flags = leading_flags(words, value_flags)
    command = words[len(flags) :]
    if runner.has_operand:  # drop the `5` of `timeout 5 make`, and any `--` after it
        command = command[2:] if command[1:2] == ["--"] else command[1:]
    last_flag = flags[-1] if flags else ""
    # `SWITCH` matches the long flags that are known to take no value.
    is_unknown = re.fullmatch(r"--[\w-]+", last_flag) and not SWITCH.fullmatch(last_flag)
    # In `npx --new a b`, the program may be `a` or `b`. In `npx --new a -b`, it can only be `a`.
    program_may_come_later = any(not word.startswith("-") for word in command[1:])
    if is_unknown and program_may_come_later:
        return _RunnerCall(command, unknown_flag=last_flag)
    return _RunnerCall(command)


def _package_program(program: str, arguments: list[str]) -> list[str]:
    """Return `vitest run` for `pnpm vitest run`, and [] for a subcommand such as `pnpm add vitest`."""
    if program not in _PACKAGE_MANAGERS:
        return []
    operands = skip_flags(arguments, _PACKAGE_MANAGERS[program])
    if program == "yarn" and operands[:1] == ["workspace"]:
        operands = operands[2:]  # after the workspace's name
    if not operands or operands[0] in _PACKAGE_MANAGER_SUBCOMMANDS:
        return []
    return operands
