"""Add tacitlint to a git hook and remove it again, keeping whatever else the hook does.

A shell script gets our block of lines at its top. Any other hook is renamed to `<name>.before-tacitlint`
("set aside"), and replaced with a script that runs our block and then that hook.
"""

import os
import re
import shutil

from tacitlint.core import files
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.core.roots import relative_to
from tacitlint.install import locate

BLOCK_START = "# >>> tacitlint"
BLOCK_END = "# <<< tacitlint"
SET_ASIDE_SUFFIX = ".before-tacitlint"

_BLOCK = re.compile(rf"{BLOCK_START}\r?\n.*?{BLOCK_END}\r?\n", re.DOTALL)
_SHEBANG_LINE = re.compile(r"#!.*\n")
_SHELL_NAME = re.compile(r"\b(ba|da|z|k)?sh\b")
_OUR_SHEBANG = "#!/bin/sh\n"
_EXECUTABLE_MODE = 0o755

# Runs the hook that was set aside. It tries `<folder>.before-tacitlint/<name>` (see `_rebuild_mirror`), and
# falls back on `<folder>/<name>.before-tacitlint`.
_RUN_SET_ASIDE_HOOK = f"""\
t="${{0%/*}}{SET_ASIDE_SUFFIX}/${{0##*/}}"; [ -e "$t" ] || t="$0{SET_ASIDE_SUFFIX}"
exec "$t" "$@"
"""

_PRE_COMMIT_SCRIPT = f"{locate.git_hook_command('check --staged')} || exit $?\n"

# Git sends the pushed refs on stdin, and `cat` consumes them. The `exec` with a heredoc puts them back on
# stdin for the rest of the hook.
_PRE_PUSH_SCRIPT = f"""\
refs=$(cat)
printf '%s\\n' "$refs" | {{ {locate.git_hook_command("gate pre-push")}; }} || exit $?
[ -z "$refs" ] || exec <<REFS
$refs
REFS
"""

_SCRIPT_BY_HOOK = {"pre-commit": _PRE_COMMIT_SCRIPT, "pre-push": _PRE_PUSH_SCRIPT}


def find_folder(project: Project, git: Git) -> str | None:
    """Return the folder of this repository's hooks, or None if other repositories may share that folder."""
    folder = os.path.realpath(git.path("hooks"))
    parent, name = os.path.split(folder)
    if name == "_" and _is_husky_folder(parent):
        folder = parent  # husky regenerates `.husky/_`, whose scripts call the ones in `.husky`
    repository_folders = (project.root, project.main_root, os.path.realpath(project.git_dir or project.root))
    is_inside_repository = any(relative_to(outer, folder) for outer in repository_folders)
    return folder if is_inside_repository else None


def block(hook_name: str) -> str:
    """Return our lines for a hook, with the markers around them."""
    return f"{BLOCK_START}\n{_SCRIPT_BY_HOOK[hook_name]}{BLOCK_END}\n"


def starts_with_our_block(folder: str, hook_name: str) -> bool:
    _, body = _split_shebang(files.read_text(os.path.join(folder, hook_name)))
    return body.startswith(block(hook_name))


def install(folder: str, hook_name: str) -> bool:
    """Make a hook run the current version of our block. Return whether the hook changed."""
    path = os.path.join(folder, hook_name)
    text = files.read_text(path)
    our_block = block(hook_name)
    is_husky = _is_husky_folder(folder)
    is_enabled = is_husky or os.access(path, os.X_OK)  # husky also runs a hook that is not executable
    if our_block in text and is_enabled:
        return False

    their_script = _BLOCK.sub("", text)
    had_our_block = their_script != text
    has_their_hook = their_script != "" or os.path.islink(path)
    if has_their_hook and not is_enabled and not had_our_block:
        # Git skips this hook, which is not executable or is a broken link, so we must not run it either.
        _set_aside(folder, hook_name)
        new_text = _OUR_SHEBANG + our_block
    elif os.path.islink(path) or not _is_shell_script(their_script):
        # Our lines fit only into a shell script, and writing to a link would change the file behind it.
        _set_aside(folder, hook_name)
        new_text = _OUR_SHEBANG + our_block + _RUN_SET_ASIDE_HOOK
    else:
        shebang, body = _split_shebang(their_script or _OUR_SHEBANG)
        new_text = shebang + our_block + body  # ours first, since the body may `exec` or `exit`

    keeps_its_mode = is_husky and text != ""  # an existing hook of husky need not be executable
    files.write_text(path, new_text, mode=None if keeps_its_mode else _EXECUTABLE_MODE)
    return True


def uninstall(folder: str, hook_name: str) -> bool:
    """Restore a hook to what it was before `install`. Return whether the hook changed."""
    path = os.path.join(folder, hook_name)
    text = files.read_text(path)
    if BLOCK_START not in text:
        return False

    remainder = _BLOCK.sub("", text)
    # A script that `install` wrote from scratch leaves only our shebang, and maybe the call of the old hook.
    has_their_lines = remainder.removesuffix(_RUN_SET_ASIDE_HOOK) != _OUR_SHEBANG
    if has_their_lines:
        files.write_text(path, remainder)
    elif os.path.lexists(path + SET_ASIDE_SUFFIX):
        _restore(folder, hook_name)
    else:
        files.remove(path)
    return True


def _is_husky_folder(folder: str) -> bool:
    return os.path.basename(folder) == ".husky"


def _split_shebang(script: str) -> tuple[str, str]:
    """Return the `#!` line, which may be empty, and the rest of the script."""
    shebang = _SHEBANG_LINE.match(script)
    if shebang is None:
        return "", script
    return shebang.group(), script[shebang.end() :]


def _is_shell_script(script: str) -> bool:
    shebang, _ = _split_shebang(script)
    if shebang:
        return _SHELL_NAME.search(shebang) is not None
    return "\0" not in script  # git hands a text file with no shebang to `sh`


def _set_aside(folder: str, hook_name: str) -> None:
    """Rename a hook to `<name>.before-tacitlint`, to make room for our script.

    Inside `.git`, also update the mirror, a folder of links through which the hook runs under its old name.
    """
    path = os.path.join(folder, hook_name)
    os.replace(path, path + SET_ASIDE_SUFFIX)
    if ".git" in folder.split(os.sep):  # anywhere else, the mirror would show in `git status`
        _rebuild_mirror(folder)


def _restore(folder: str, hook_name: str) -> None:
    """Put a hook that was set aside back under its original name."""
    path = os.path.join(folder, hook_name)
    os.replace(path + SET_ASIDE_SUFFIX, path)
    has_mirror = os.path.isdir(folder + SET_ASIDE_SUFFIX)
    if has_mirror:
        _rebuild_mirror(folder)


def _rebuild_mirror(folder: str) -> None:
    """Make `<folder>.before-tacitlint` look as the hooks folder did before any hook was set aside.

    It holds a link to each file under the file's original name, because a hook may depend on its name or
    on the files beside it. When no hook is set aside, the mirror is removed.
    """
    mirror = folder + SET_ASIDE_SUFFIX
    shutil.rmtree(mirror, ignore_errors=True)
    names = os.listdir(folder)
    if not any(name.endswith(SET_ASIDE_SUFFIX) for name in names):
        return

    os.makedirs(mirror, exist_ok=True)
    for name in names:
        if name + SET_ASIDE_SUFFIX in names:
            continue  # this is our script; the hook that it replaced is linked under this name instead
        target = os.path.relpath(os.path.join(folder, name), mirror)
        os.symlink(target, os.path.join(mirror, name.removesuffix(SET_ASIDE_SUFFIX)))
