"""Run git so that the user's settings cannot change what it prints, and so that it cannot hang a gate."""

import os
from collections.abc import Mapping, Sequence

from tacitlint.core import programs
from tacitlint.core.errors import UserError

_TIMEOUT_VARIABLE = "TACITLINT_GIT_TIMEOUT"
_DEFAULT_TIMEOUT_SECONDS = 45  # less than the 60 after which an agent ends its hook without a word

_SETTINGS = {
    "color.ui": "false",
    "color.diff": "false",
    "color.grep": "false",
    "core.quotePath": "false",
    "core.fsmonitor": "",  # it would run a hook, or start a daemon
    "core.splitIndex": "false",  # a scratch index would leave its other half in `.git`
    "diff.renameLimit": "1000",  # git's default; `core.renames` finds the renames that are over it
    "i18n.commitEncoding": "UTF-8",
    "i18n.logOutputEncoding": "UTF-8",
    "log.follow": "false",
    "log.showRoot": "true",
    "log.showSignature": "false",
    "submodule.recurse": "false",
}
_ADDED_VARIABLES = {
    "GIT_OPTIONAL_LOCKS": "0",  # a lock that a hook holds could make the user's own git command fail
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
_DROPPED_VARIABLES = (
    "GIT_DIFF_OPTS",
    "GIT_GLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
    "GIT_LITERAL_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
)


def environment(overrides: Mapping[str, str]) -> dict[str, str]:
    """Return this process's environment plus `overrides`, adjusted so that git's output is predictable."""
    variables = {**os.environ, **_ADDED_VARIABLES, **overrides}
    return {name: value for name, value in variables.items() if name not in _DROPPED_VARIABLES}


def run(
    args: Sequence[str],
    cwd: str,
    env: Mapping[str, str],
    settings: Mapping[str, str],
    stdin: bytes,
    ok: Sequence[int],
) -> bytes:
    """Run git and return its output. Raise UserError if it runs out of time, or its exit code is not in `ok`.

    `settings` are git settings for this call alone.
    """
    import subprocess  # noqa: PLC0415 (slow to import, and most hook calls start no git)

    git = programs.find("git", env)
    if git is None:
        raise UserError("git is not on PATH. Install it.")
    command = [git, "--no-pager"]
    for name, value in {**_SETTINGS, **settings}.items():
        command += ["-c", f"{name}={value}"]
    seconds = _timeout_seconds()
    try:
        process = subprocess.run(
            [*command, *args], cwd=cwd, env=env, input=stdin, capture_output=True, timeout=seconds
        )
    except (FileNotFoundError, NotADirectoryError) as error:  # Windows raises the second
        raise UserError(f"git could not run in {cwd}: {error.strerror}.") from error
    except subprocess.TimeoutExpired as error:
        raise UserError(
            f"git {_subcommand(args)} did not end within {seconds} s. To allow more, set {_TIMEOUT_VARIABLE}."
        ) from error
    if process.returncode not in ok:
        cause = process.stderr.decode("utf-8", "replace").strip()
        raise UserError(f"git {_subcommand(args)} failed: {cause}")
    return process.stdout


def _timeout_seconds() -> int:
    seconds = os.environ.get(_TIMEOUT_VARIABLE) or str(_DEFAULT_TIMEOUT_SECONDS)
    if not seconds.isdecimal():
        raise UserError(f"{_TIMEOUT_VARIABLE} must be a whole number of seconds, not `{seconds}`.")
    return int(seconds)


def _subcommand(args: Sequence[str]) -> str:
    """Return the git subcommand in `args`: "add" for `add -u`, and for `-C /path add -u`."""
    return args[2] if args[0] == "-C" else args[0]
