"""How an installed hook finds the tacitlint executables.

A shared file must not hold a personal path, and a GUI client's PATH may lack tacitlint. So `init` puts links
to the executables in the clone's git folder, and the hooks fall back on PATH only if the links are missing.

A "launcher" is a shell script that takes the place of a link. `init` writes one where symlinks are not allowed,
and, where possible, for `tacitlint-hook`, to make that program start sooner.
"""

import os
import shlex
import shutil
import site
import sys
import sysconfig

import tacitlint
from tacitlint.core import files, programs
from tacitlint.core.errors import UserError

NOT_INSTALLED_NOTICE = (
    "tacitlint is not installed here, so its checks did not run. Install it, then run tacitlint init."
)

_PROGRAMS = ("tacitlint", "tacitlint-hook")

# The executable that an installer such as pip writes may import `re`, and Python's `site` runs every `.pth` file.
# Together they can take as long as the rest of a hook call that reports nothing, so this script skips both.
# If the executable is newer than this script, tacitlint was installed again, perhaps with another Python and other
# packages. The script then runs the executable.
_HOOK_LAUNCHER = """\
#!/bin/sh
# Written by `tacitlint init`. It does the job of a link to tacitlint-hook, but starts sooner.
hook={executable} packages={packages}
if [ -x "$hook" ]; then
    if [ "$hook" -nt "$0" ] || [ ! -f "$packages/tacitlint/hook/fast_path.py" ]; then
        exec "$hook" "$@"
    fi
    exec {python} -SPc 'import sys
sys.path.append(sys.argv[1]); import tacitlint; del sys.path[-1], sys.argv[:2]
from tacitlint.hook.fast_path import main; main()' "$packages" "$hook" "$@"
fi
# That installation is gone, so try PATH.
hook=$(command -v tacitlint-hook) && ! [ "$hook" -ef "$0" ] && exec "$hook" "$@"
echo {notice} >&2
exit 127
"""


def shell_lookup(program: str) -> str:
    """Return shell code that sets `$t` to the path of `program`, or to nothing if it cannot be found."""
    try_link = f't="$(git rev-parse --git-common-dir)/tacitlint/{program}"'
    try_path = f"t=$(command -v {program} || :)"  # `|| :` because the hook may run under `sh -e`
    return f'{try_link}; [ -x "$t" ] || {try_path}'


def git_hook_command(arguments: str, use_exec: bool = False) -> str:
    """Return shell code that runs `tacitlint` with `arguments`.

    Where tacitlint is not installed, the code prints a notice and succeeds, so that a teammate can still
    commit. In CI it fails, because success there would be assumed to mean that the checks passed.

    With `use_exec`, tacitlint replaces the shell. Under pre-commit it must, so that all the batches of one run
    have the same parent process, by which the gate recognises the run.
    """
    run = f'"$t" {arguments}'  # `shell_lookup` sets `$t`
    if use_exec:
        run = f"exec {run}"
    notify = f'echo "{NOT_INSTALLED_NOTICE}" >&2'
    fail_in_ci = '[ -z "${CI-}" ]'  # fails if `CI` has a value; as the last command, it gives the exit code
    return f'{shell_lookup("tacitlint")}; if [ -x "$t" ]; then {run}; else {notify}; {fail_in_ci}; fi'


def through_git(program: str, script: str) -> list[str]:
    """Return a command line that has git run a shell script, in which `$t` is `program`.

    This is how to reach sh on Windows, where git has its own and PATH has none. Git runs the script at the top of
    the worktree. `script` must hold no quotes, since Windows PowerShell would not pass them on.
    """
    # With word splitting and globbing off, `$t` needs no quotes.
    no_expansion = "IFS=; set -f"
    # In a linked worktree, git sets `GIT_DIR` for an alias, and the script would inherit it.
    prepare = f"{no_expansion}; unset GIT_DIR"
    try_usual_link = f"t=.git/tacitlint/{program}"
    try_link = f"t=$(git rev-parse --git-common-dir)/tacitlint/{program}"
    find = f"{try_usual_link}; [ -x $t ] || {try_link}; [ -x $t ] || t={program}"
    return ["git", "-c", f"alias.run-tacitlint=!{prepare}; {find}; {script}", "run-tacitlint"]


def links_folder(git_dir: str) -> str:
    return os.path.join(git_dir, "tacitlint")


def link(git_dir: str) -> None:
    """Point the clone's links at the executables of the running tacitlint. Raise UserError if one is missing."""
    folder = links_folder(git_dir)
    os.makedirs(folder, exist_ok=True)
    for program in _PROGRAMS:
        executable = _find_executable(program)
        path = os.path.join(folder, program)
        files.remove(path)
        if program == "tacitlint-hook" and (packages := _site_packages_folder()):
            _write_hook_launcher(path, executable, packages)
            continue
        try:
            os.symlink(executable, path)
        except OSError:  # the user may not make links, as is usual on Windows
            _write_launcher(path, executable)


def copy_links(git_dir: str, other_git_dir: str) -> None:
    """Copy the links from `git_dir` to `other_git_dir`, so that both repositories' hooks run the same tacitlint.

    The copies are exact, since an agent may treat a link and a script differently. A missing or broken link is
    not copied, so both repositories then fall back on PATH.
    """
    folder = links_folder(other_git_dir)
    os.makedirs(folder, exist_ok=True)
    for program in _PROGRAMS:
        link_path = os.path.join(links_folder(git_dir), program)
        if os.access(link_path, os.X_OK):
            shutil.copy2(link_path, folder, follow_symlinks=False)


def link_if_missing(git_dir: str) -> None:
    """Make both links, unless the one for `tacitlint` already leads to a file."""
    if not os.path.exists(os.path.join(links_folder(git_dir), "tacitlint")):
        link(git_dir)


def unlink(git_dir: str) -> None:
    for program in _PROGRAMS:
        files.remove(os.path.join(links_folder(git_dir), program))


def _write_launcher(path: str, executable: str) -> None:
    """Write a script that does the job of a link to `executable`."""
    files.write_text(path, f'#!/bin/sh\nexec {shlex.quote(executable)} "$@"\n', mode=0o755)


def _write_hook_launcher(path: str, executable: str, packages: str) -> None:
    script = _HOOK_LAUNCHER.format(
        executable=shlex.quote(executable),
        packages=shlex.quote(packages),
        python=shlex.quote(sys.executable),
        notice=shlex.quote(NOT_INSTALLED_NOTICE),
    )
    files.write_bytes(path, os.fsencode(script), mode=0o755)


def _site_packages_folder() -> str | None:
    """Return the site-packages folder that holds tacitlint, for `_HOOK_LAUNCHER` to import it from.

    Return None if tacitlint is elsewhere, as in an editable installation. Return None on Windows too, where sh
    and Python spell paths differently.
    """
    folder = os.path.dirname(os.path.dirname(tacitlint.__file__))
    if sys.platform != "win32" and folder in [*site.getsitepackages(), site.getusersitepackages()]:
        return folder
    return None


def _find_executable(program: str) -> str:
    """Return the path of `program` in the running installation. PATH is not used: it may lead to another one."""
    running_folder = os.path.dirname(os.path.realpath(sys.argv[0]))
    scripts_folder = sysconfig.get_path("scripts")
    path = programs.find(program, {"PATH": os.pathsep.join([running_folder, scripts_folder])})
    if path is None:
        raise UserError(f"{program} is not in {scripts_folder}. Install tacitlint again.")
    return path
