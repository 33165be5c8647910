"""Our block in a git hook, which keeps whatever else the hook does."""

import contextlib
import os
import re

from tacitlint.core import files
from tacitlint.core.git import Git
from tacitlint.core.project import Project, relative_to
from tacitlint.install import locate

BEGIN, END = "# >>> tacitlint", "# <<< tacitlint"
_BLOCK = re.compile(rf"{BEGIN}\r?\n.*?{END}\r?\n", re.DOTALL)
_SHEBANG = "#!/bin/sh\n"
_SET_ASIDE = ".before-tacitlint"
# Through a link in a folder beside the hooks: a script may go by its own name, and by its depth.
_CHAIN = f'exec "${{0%/*}}{_SET_ASIDE}/${{0##*/}}" "$@"\n'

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
        os.makedirs(hooks + _SET_ASIDE, exist_ok=True)
        files.remove(link := os.path.join(hooks + _SET_ASIDE, name))
        os.symlink(os.path.relpath(path + _SET_ASIDE, hooks + _SET_ASIDE), link)
        os.replace(path, path + _SET_ASIDE)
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
    elif os.path.lexists(path + _SET_ASIDE):
        os.replace(path + _SET_ASIDE, path)
        files.remove(os.path.join(hooks + _SET_ASIDE, name))
        with contextlib.suppress(OSError):
            os.rmdir(hooks + _SET_ASIDE)
    else:
        files.remove(path)
    return True
