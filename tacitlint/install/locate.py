"""How a hook finds tacitlint with no personal path in a shared file, and with a GUI client's bare PATH.

`init` leaves links to its own executables in the clone's git folder. PATH is the fallback.
"""

import os
import shutil
import sys
import sysconfig

from tacitlint.core import files
from tacitlint.core.errors import UserError

PROGRAMS = ("tacitlint", "tacitlint-hook")
MISSING = "tacitlint is not installed here, so its checks did not run. Install it, then run tacitlint init."


def shell_lookup(program: str) -> str:
    """Shell code that sets `$t` to the program, if it can be found."""
    return f't="$(git rev-parse --git-common-dir)/tacitlint/{program}"; [ -x "$t" ] || t=$(command -v {program} || :)'


def git_hook_command(arguments: str) -> str:
    """Without tacitlint a teammate's commit goes on, with a notice. In CI that would be a false all-clear."""
    return (
        f'{shell_lookup("tacitlint")}; if [ -x "$t" ]; then "$t" {arguments}; '
        f'else echo "{MISSING}" >&2; [ -z "${{CI-}}" ]; fi'
    )


def own_executable(program: str) -> str:
    folders = [os.path.dirname(os.path.realpath(sys.argv[0])), sysconfig.get_path("scripts")]
    found = shutil.which(program, path=os.pathsep.join(folders))
    if found is None:
        raise UserError(f"{program} is not in {folders[-1]}. Install tacitlint again.")
    return found


def link(git_dir: str) -> None:
    os.makedirs(os.path.join(git_dir, "tacitlint"), exist_ok=True)
    for program in PROGRAMS:
        path, target = os.path.join(git_dir, "tacitlint", program), own_executable(program)
        files.remove(path)
        os.symlink(target, path)


def link_if_missing(git_dir: str) -> None:
    if not os.path.exists(os.path.join(git_dir, "tacitlint", PROGRAMS[0])):
        link(git_dir)


def unlink(git_dir: str) -> None:
    for program in PROGRAMS:
        files.remove(os.path.join(git_dir, "tacitlint", program))
