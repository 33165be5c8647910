"""Our block in a git hook, which keeps whatever else the hook does."""

import os
import re
import shutil

from tacitlint.core import files
from tacitlint.core.git import Git
from tacitlint.core.project import Project, relative_to
from tacitlint.install import locate

BEGIN, END = "# >>> tacitlint", "# <<< tacitlint"
_BLOCK = re.compile(rf"{BEGIN}\r?\n.*?{END}\r?\n", re.DOTALL)
_SHEBANG = "#!/bin/sh\n"
SET_ASIDE = ".before-tacitlint"
# A script may go by its own name or folder, so it runs from a mirror of that folder where there is one.
_CHAIN = f't="${{0%/*}}{SET_ASIDE}/${{0##*/}}"; [ -e "$t" ] || t="$0{SET_ASIDE}"\nexec "$t" "$@"\n'

_SCRIPTS = {
    "pre-commit": f"{locate.git_hook_command('check --staged')} || exit $?\n",
    "pre-push": (
        "refs=$(cat)\n"
        f"printf '%s\\n' \"$refs\" | {{ {locate.git_hook_command('gate pre-push')}; }} || exit $?\n"
        '[ -z "$refs" ] || exec <<REFS\n$refs\nREFS\n'  # the rest of the hook may want them too
    ),
}


def folder(project: Project, git: Git) -> str | None:
    """Where this repository's hooks are; None if that folder also serves other repositories."""
    path = os.path.realpath(git.path("hooks"))
    if os.path.basename(path) == "_" and os.path.basename(os.path.dirname(path)) == ".husky":
        path = os.path.dirname(path)  # husky rewrites `_`, whose scripts call the ones beside it
    owners = (project.root, project.main_root, os.path.realpath(project.git_dir or project.root))
    return path if any(relative_to(owner, path) for owner in owners) else None


def script(name: str) -> str:
    return f"{BEGIN}\n{_SCRIPTS[name]}{END}\n"


def runs_ours_first(hooks: str, name: str) -> bool:
    return re.sub(r"\A#!.*\n", "", files.read_text(os.path.join(hooks, name))).startswith(script(name))


def is_wired(hooks: str, name: str) -> bool:
    return BEGIN in files.read_text(os.path.join(hooks, name))


def wire(hooks: str, name: str) -> bool:
    """Tell whether the hook changed."""
    path = os.path.join(hooks, name)
    present = files.read_text(path)
    is_husky = os.path.basename(hooks) == ".husky"
    if script(name) in present and (is_husky or os.access(path, os.X_OK)):
        return False
    rest = _BLOCK.sub("", present)
    shebang = re.match(r"#!.*\n", rest)
    is_shell = re.search(r"\b(ba|da|z|k)?sh\b", shebang[0]) if shebang else "\0" not in rest
    is_switched_off = bool(rest) and rest == present and not is_husky and not os.access(path, os.X_OK)
    if os.path.islink(path) or not is_shell or is_switched_off:
        os.replace(path, path + SET_ASIDE)
        if ".git" in hooks.split(os.sep):  # elsewhere the mirror would show in `git status`
            _mirror(hooks)
        text = _SHEBANG + script(name) + ("" if is_switched_off else _CHAIN)
    elif shebang:
        text = shebang[0] + script(name) + rest[shebang.end() :]  # first, since the rest may `exec` or exit
    else:
        text = ("" if rest else _SHEBANG) + script(name) + rest
    files.write_text(path, text, mode=None if is_husky and present else 0o755)
    return True


def unwire(hooks: str, name: str) -> bool:
    path = os.path.join(hooks, name)
    if not is_wired(hooks, name):
        return False
    rest = _BLOCK.sub("", files.read_text(path))
    if rest.removesuffix(_CHAIN) != _SHEBANG:
        files.write_text(path, rest)
    elif os.path.lexists(path + SET_ASIDE):
        os.replace(path + SET_ASIDE, path)
        if os.path.isdir(hooks + SET_ASIDE):
            _mirror(hooks)
    else:
        files.remove(path)
    return True


def _mirror(hooks: str) -> None:
    """Links to the folder's files under the names that they had, if any was set aside."""
    shutil.rmtree(mirror := hooks + SET_ASIDE, ignore_errors=True)
    names = {name.removesuffix(SET_ASIDE): name for name in sorted(os.listdir(hooks))}
    for former, name in names.items() if names.keys() != set(names.values()) else ():
        os.makedirs(mirror, exist_ok=True)
        os.symlink(os.path.relpath(os.path.join(hooks, name), mirror), os.path.join(mirror, former))
