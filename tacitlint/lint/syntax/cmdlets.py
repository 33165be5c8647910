"""PowerShell's common cmdlets, and the POSIX commands that do the same, so that one check covers both."""

from typing import NamedTuple


class _Cmdlet(NamedTuple):
    posix_program: str
    aliases: tuple[str, ...] = ()


_CMDLETS = {
    "set-location": _Cmdlet("cd", ("cd", "chdir", "sl")),
    "cd..": _Cmdlet("cd"),
    "push-location": _Cmdlet("pushd", ("pushd",)),
    "pop-location": _Cmdlet("popd", ("popd",)),
    "get-location": _Cmdlet("pwd"),
    "remove-item": _Cmdlet("rm", ("rm", "ri", "del", "erase", "rd", "rmdir")),
    "move-item": _Cmdlet("mv", ("mv", "mi", "move")),
    "rename-item": _Cmdlet("mv", ("ren", "rni")),
    "copy-item": _Cmdlet("cp", ("cp", "cpi", "copy")),
    "set-content": _Cmdlet("tee"),
    "add-content": _Cmdlet("tee", ("ac",)),
    "clear-content": _Cmdlet("tee", ("clc",)),
    "out-file": _Cmdlet("tee"),
    "tee-object": _Cmdlet("tee"),
    "get-content": _Cmdlet("cat", ("gc", "type")),
    "get-childitem": _Cmdlet("ls", ("gci", "dir")),
    "select-string": _Cmdlet("grep", ("sls",)),
    "write-output": _Cmdlet("echo", ("write",)),
    "write-host": _Cmdlet("echo"),
    "out-null": _Cmdlet("true"),
}
_CMDLET_OF_ALIAS = {alias: name for name, cmdlet in _CMDLETS.items() for alias in cmdlet.aliases}

# The parameters with a POSIX flag. `-rf` is for the real `rm`, which PowerShell runs on Linux and macOS.
_POSIX_FLAGS = {"-recurse": "-r", "-force": "-f", "-rf": "-rf", "-fr": "-fr"}
# The parameters whose value is not a path to work on.
_OTHER_VALUE_PARAMETERS = (
    *("-value", "-encoding", "-inputobject", "-filter", "-include", "-exclude", "-stackname", "-variable"),
    *("-erroraction", "-ea", "-warningaction"),
)


def canonical_name(program: str) -> str:
    """Return a program's name in lower case, or that of the cmdlet if it is an alias: `del` gives `remove-item`."""
    name = program.lower().replace("\\", "/")
    return _CMDLET_OF_ALIAS.get(name, name)


def is_known(program: str) -> bool:
    return program in _CMDLETS


def posix_command(cmdlet: str, arguments: list[str]) -> list[str]:
    """Return `rm -r a/b` for `remove-item -Recurse -Path a\\b`, and [] if `-WhatIf` makes it do nothing."""
    if cmdlet == "cd..":
        return ["cd", ".."]
    flags, operands = [], []
    words = iter(arguments)
    for word in words:
        if not word.startswith("-") or word == "-":
            operands.append(word.replace("\\", "/"))
            continue
        name, colon, value = word.partition(":")  # as in `-Path:a` or `-Force:$false`
        name = name.lower()  # it may also be any prefix of the parameter's name
        posix_flags = [flag for parameter, flag in _POSIX_FLAGS.items() if parameter.startswith(name)]
        if name == "-whatif":
            return []
        if colon:
            if name.endswith("path"):
                operands.append(value.replace("\\", "/"))
        elif posix_flags:
            flags.append(posix_flags[0])
        elif name in _OTHER_VALUE_PARAMETERS:
            next(words, None)
    program = _CMDLETS[cmdlet].posix_program
    if program == "tee":  # a second operand is the text to write
        operands = operands[:1]
    return [program, *flags, *operands]
