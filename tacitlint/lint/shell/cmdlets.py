"""PowerShell's common cmdlets, and the POSIX commands that do the same, so that one check covers both.

A *parameter* is PowerShell's word for a flag, such as `-Path`. A *switch* is one with no value, such as `-Force`.
"""

import posixpath
from collections import defaultdict, deque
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
    "new-item": _Cmdlet("touch", ("ni",)),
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
_POSIX_FLAGS = {"-recurse": "-r", "-force": "-f", "-rf": "-rf", "-fr": "-fr", "-append": "-a"}
# The parameters that narrow down the paths. No POSIX command has them, so they become flags like rsync's.
_FILTER_FLAGS = {"-include": "--include", "-filter": "--include", "-exclude": "--exclude"}
_PATH_PARAMETERS = ("-path", "-literalpath", "-lp", "-filepath")
_TARGET_PARAMETERS = ("-destination", "-newname")
_OTHER_VALUE_PARAMETERS = (
    *("-name", "-itemtype", "-type", "-value", "-encoding", "-inputobject", "-stackname", "-variable"),
    *("-erroraction", "-ea", "-warningaction"),
)
_VALUE_PARAMETERS = (*_PATH_PARAMETERS, *_TARGET_PARAMETERS, *_FILTER_FLAGS, *_OTHER_VALUE_PARAMETERS)
_BY_POSITION = ""  # used as the parameter name of the arguments that follow no parameter


def canonical_name(program: str) -> str:
    """Return a program's name in lower case, with `/` for `\\`. An alias such as `del` gives its cmdlet's name."""
    name = program.lower().replace("\\", "/")
    return _CMDLET_OF_ALIAS.get(name, name)


def is_known(program: str) -> bool:
    """True if a name from `canonical_name` is a cmdlet that `posix_command` can translate."""
    return program in _CMDLETS


def posix_command(cmdlet: str, arguments: list[str]) -> list[str]:
    """Return the words of the POSIX command that does the same as a cmdlet with these arguments.

    `remove-item -Recurse -Path a\\b` gives `rm -r a/b`. Return [] for `-WhatIf`, with which a cmdlet does nothing.
    """
    if cmdlet == "cd..":
        return ["cd", ".."]
    program = _CMDLETS[cmdlet].posix_program
    values = _values_by_parameter(arguments, path_count=2 if program in ("mv", "cp") else 1)
    if "-whatif" in values:
        return []
    paths = [word.replace("\\", "/") for word in _paths(values)]
    flags = [_POSIX_FLAGS[name] for name in values if name in _POSIX_FLAGS]
    flags += [f"{flag}={pattern}" for name, flag in _FILTER_FLAGS.items() for pattern in values.get(name, [])]
    if cmdlet == "new-item":
        return _new_item_command(paths, values)
    if cmdlet == "rename-item" and len(paths) == 2:  # `Rename-Item a/b c` means `mv a/b a/c`
        paths[1] = posixpath.join(posixpath.dirname(paths[0]), posixpath.basename(paths[1]))
    if cmdlet == "add-content":
        flags.append("-a")
    if program == "tee":  # in `Set-Content a.txt hello`, the second operand is the text and not a path
        paths = paths[:1]
    return [program, *flags, *paths]


def _values_by_parameter(arguments: list[str], path_count: int) -> dict[str, list[str]]:
    """Group a cmdlet's arguments by the full name of their parameter.

    `a -Dest b -Force` gives `{_BY_POSITION: ["a"], "-destination": ["b"], "-force": []}`. A switch that is off,
    as in `-Force:$false`, is left out. `path_count` is how many paths the cmdlet needs.
    """
    values: dict[str, list[str]] = defaultdict(list)
    remaining = deque(arguments)
    name = _BY_POSITION  # the latest parameter
    while remaining:
        word = remaining.popleft()
        if not word.startswith("-") or word == "-":
            # The parser turns `-Include a,b` into `-Include a b`, so `b` may be a pattern or a path.
            # Take it for a pattern if the cmdlet already has all of its paths.
            continues_filter = name in _FILTER_FLAGS and len(_paths(values)) >= path_count
            values[name if continues_filter else _BY_POSITION].append(word)
            continue
        written, colon, value = word.partition(":")  # as in `-Path:a` or `-Force:$false`
        name = _full_name(written)
        if name not in _VALUE_PARAMETERS:
            if not colon or _is_switch_on(name, value):
                values[name] = []
        elif colon:
            values[name].append(value)
        elif remaining:
            values[name].append(remaining.popleft())
    return dict(values)


def _is_switch_on(name: str, value: str) -> bool:
    """Return whether a switch that is given a value, as in `-Force:$true`, is on.

    If the value is a variable, assume the less harmful case: `-WhatIf` is on, and any other switch is off.
    """
    if name == "-whatif":
        return value != "$false"
    return value == "$true"


def _full_name(written: str) -> str:
    """Return a parameter's full name in lower case: `-recurse` for `-Rec`. An unknown name is only lowered.

    Of several names with that prefix, the first in the tables wins, so `-f` is `-force` and not `-filter`.
    """
    prefix = written.lower()
    for name in (*_POSIX_FLAGS, *_VALUE_PARAMETERS, "-whatif"):
        if name.startswith(prefix):
            return name
    return prefix


def _paths(values: dict[str, list[str]]) -> list[str]:
    """Return a cmdlet's paths in the order of a POSIX command, with the target last."""
    names = (*_PATH_PARAMETERS, _BY_POSITION, *_TARGET_PARAMETERS)
    return [path for name in names for path in values.get(name, [])]


def _new_item_command(paths: list[str], values: dict[str, list[str]]) -> list[str]:
    """Return the POSIX command for `New-Item`: `mkdir`, `touch`, or `tee` if `-Force` lets it overwrite a file."""
    if names := values.get("-name"):  # the paths are then the folders in which to create that name
        paths = [posixpath.join(folder, names[0]) for folder in paths or ["."]]
    item_types = values.get("-itemtype") or values.get("-type") or ["file"]
    if "directory".startswith(item_types[0].lower()):  # the type may be cut short, as in `-ItemType dir`
        return ["mkdir", *paths]
    return ["tee" if "-force" in values else "touch", *paths]
