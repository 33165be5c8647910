"""Programs that run another command, such as `sudo`, `npx` and `sh -c`, and how to find that command."""

import re
from collections.abc import Container

# Each runner, with its flags that take a value.
_RUNNERS = {
    "bundle exec": (),
    "bunx": ("-p", "--package"),
    "command": (),
    "corepack": (),
    "doas": ("-u",),
    "env": ("-u", "-C", "--unset", "--chdir"),
    "exec": ("-a",),
    "nice": ("-n",),
    "nohup": (),
    "npm exec": ("-p", "-w", "--package", "--workspace"),
    "npx": ("-p", "--package"),
    "pipenv run": (),
    "pipx run": ("--spec",),
    "pnpm dlx": ("-C", "-F", "--dir", "--filter"),
    "pnpm exec": ("-C", "-F", "--dir", "--filter"),
    "poetry run": (),
    "stdbuf": ("-i", "-o", "-e"),
    "sudo": ("-u", "-g", "-h", "-p", "-C", "-D", "--user", "--group"),
    "time": ("-f", "-o"),
    "timeout": ("-s", "-k", "--signal", "--kill-after"),
    "uv run": (
        "-p",
        "--python",
        "--with",
        "--project",
        "--directory",
        "--group",
        "--extra",
        "--package",
        "--env-file",
    ),
    "uvx": ("-p", "--python", "--from", "--with"),
    "watch": ("-n",),
    "xargs": ("-I", "-n", "-P", "-L", "-d", "-a", "-s", "-E"),
    "yarn dlx": (),
    "yarn exec": (),
}
_PYTHON = re.compile(r"python[\d.]*|py")
_PYTHON_VALUE_FLAGS = ("-W", "-X")
# `-m`, which may end a bundle of flags (`-um pip`) and have the module attached (`-mpip`).
_PYTHON_MODULE_FLAG = re.compile(r"-[bBdEiIOPqsSuvx]*m(?P<module>.*)")
_SHELLS = ("sh", "bash", "zsh", "dash", "ksh")
_SHELL_VALUE_FLAG = re.compile(r"-[a-z]*[oO]|--rcfile|--init-file")  # as in `-euo pipefail`
_PLUS_OF_FLAG = re.compile(r"^\+(?=[A-Za-z]+$)")  # the `+` of `+x`
_SCRIPT_FLAG = re.compile(r"-[a-z]*c[a-z]*")  # `-c`, alone or in a bundle such as `-lc`


def inner_command(program: str, arguments: list[str]) -> list[str]:
    """Return the words of the command that a program runs: `git push` for `sudo git push`. Otherwise return []."""
    if _PYTHON.fullmatch(program):
        return _python_module(arguments)
    if program == "find":
        return _find_action(arguments)
    if program == "command" and arguments and arguments[0] in ("-v", "-V"):
        return []  # it only looks the name up
    if program == "timeout":
        return skip_flags(arguments, value_flags=_RUNNERS[program])[1:]  # the first operand is the duration
    if program in _RUNNERS:
        return skip_flags(arguments, value_flags=_RUNNERS[program])
    return _after_runner_subcommand(program, arguments)


def inner_script(program: str, arguments: list[str]) -> str:
    """Return the shell code that `eval` or `sh -c` is given, or "" for any other command."""
    if program == "eval":
        return " ".join(arguments)
    if program not in _SHELLS:
        return ""
    # `+x` switches off what `-x` switches on, and is a flag just the same.
    arguments = [_PLUS_OF_FLAG.sub("-", word) for word in arguments]
    value_flags = [word for word in arguments if _SHELL_VALUE_FLAG.fullmatch(word)]
    # Only the flags before the first operand count: the `-c` in `sh run.sh -c` is meant for run.sh.
    shell_flags = leading_flags(arguments, value_flags)
    operands = arguments[len(shell_flags) :]
    if operands and any(_SCRIPT_FLAG.fullmatch(flag) for flag in shell_flags):
        return operands[0]
    return ""


def skip_flags(arguments: list[str], value_flags: Container[str] = ()) -> list[str]:
    """Return the arguments from the first operand on. Each of `value_flags` is followed by its value."""
    index = 0
    while index < len(arguments) and arguments[index].startswith("-"):
        index += 2 if arguments[index] in value_flags else 1
    return arguments[index:]


def leading_flags(arguments: list[str], value_flags: Container[str]) -> list[str]:
    """Return the flags before the first operand, with their values."""
    operands = skip_flags(arguments, value_flags)
    return arguments[: len(arguments) - len(operands)]


def _python_module(arguments: list[str]) -> list[str]:
    """Return the module and its arguments in `python -m module ...`, or [] if there is no `-m`."""
    # Only the flags before the first operand count: the `-m` in `python run.py -m` is meant for run.py.
    for index, flag in enumerate(leading_flags(arguments, _PYTHON_VALUE_FLAGS)):
        if match := _PYTHON_MODULE_FLAG.fullmatch(flag):
            after_flag = arguments[index + 1 :]
            return [match["module"], *after_flag] if match["module"] else after_flag
    return []


def _find_action(arguments: list[str]) -> list[str]:
    """Return the command in `find ... -exec command ...`."""
    for index, word in enumerate(arguments):
        if word in ("-exec", "-execdir"):
            return arguments[index + 1 :]
    return []


def _after_runner_subcommand(program: str, arguments: list[str]) -> list[str]:
    """Return the command after a runner of two words, such as `uv run`. Flags may follow either word."""
    for runner, value_flags in _RUNNERS.items():
        runner_program, _, subcommand = runner.partition(" ")
        if runner_program != program:
            continue
        operands = skip_flags(arguments, value_flags)
        if operands and operands[0] == subcommand:
            return skip_flags(operands[1:], value_flags)
    return []
