"""Find other programs.

Windows, and `shutil.which` on Windows, look in the working directory before PATH. That would run a `git.exe`
which came with the repository.
"""

import os
import sys
from collections.abc import Mapping

_USUAL_WINDOWS_SUFFIXES = ".COM;.EXE;.BAT;.CMD"


def find(name: str, env: Mapping[str, str] | None = None) -> str | None:
    """Return the absolute path of a program on PATH, or None. On Windows it may be a script, such as `name.cmd`."""
    suffixes = [""]
    if sys.platform == "win32":
        suffixes = os.environ.get("PATHEXT", _USUAL_WINDOWS_SUFFIXES).lower().split(";")
    # A relative entry of PATH, such as ".", could lead to a program that came with the repository.
    for folder in filter(os.path.isabs, os.get_exec_path(env)):
        for suffix in suffixes:
            path = os.path.join(folder, name + suffix)
            if os.path.isfile(path) and os.access(path, os.X_OK):
                return path
    return None


def find_sh() -> str | None:
    """Return the path of `sh`, or None. Git for Windows has one, but puts only `Git\\cmd` on PATH."""
    if path := find("sh"):
        return path
    if git := find("git"):
        # From `Git\cmd\git.exe` to `Git\bin\sh.exe`.
        path = os.path.join(os.path.dirname(os.path.dirname(git)), "bin", "sh.exe")
        if os.path.isfile(path):
            return path
    return None
