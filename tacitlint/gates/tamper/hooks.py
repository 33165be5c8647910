"""Which of git's hooks run tacitlint, and the commands and variables that switch them off.

A manager is a program that manages git's hooks: husky, lefthook or pre-commit.
"""

import glob
import os
import re

from tacitlint.core import files
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.gates.simulation.git_options import GitCall
from tacitlint.gates.tamper.hook_files import HOOK_NAMES, MANAGER_FILES, OUR_LEFTHOOK_SCRIPTS
from tacitlint.lint.shell.shell import UNKNOWN

_LEFTHOOK_SOURCE_DIR = re.compile(r"""\bsource_dir"? *[:=] *["']?([^\s"',]+)""")  # in YAML, JSON or TOML

# The `NAME=value` words with which each manager skips our hook. `UNKNOWN` stands for a value such as `$OFF`.
_SWITCH_BY_MANAGER = {
    "husky": rf"HUSKY=[0{UNKNOWN}]",
    "lefthook": rf"LEFTHOOK=(0|false|{UNKNOWN})|LEFTHOOK_EXCLUDE=.*tacitlint.*",
    "pre-commit": r"SKIP=.*tacitlint.*",
}
# Such as `GIT_CONFIG_KEY_0=core.hooksPath`.
_HOOKS_PATH_VARIABLE = r"GIT_CONFIG_\w+=.*(?i:core\.hookspath).*"
_HOOKS_PATH_SETTING = "core.hookspath"  # git ignores the case of a setting's name


def mentions_tacitlint(file: str) -> bool:
    return os.path.isfile(file) and "tacitlint" in files.read_text(file)


def manager_files(project: Project, manager: str) -> list[str]:
    """Return the files in which a hook manager is told to run tacitlint."""
    paths = []
    for pattern in MANAGER_FILES[manager]:
        paths += [os.path.join(project.root, name) for name in glob.glob(pattern, root_dir=project.root)]
    return [path for path in paths if mentions_tacitlint(path)]


def lefthook_scripts(project: Project) -> list[str]:
    """Return the scripts through which lefthook runs tacitlint."""
    folders = [".lefthook"]
    for file in manager_files(project, "lefthook"):
        folders += _LEFTHOOK_SOURCE_DIR.findall(files.read_text(file))
    paths = [os.path.join(project.root, folder, name) for folder in folders for name in OUR_LEFTHOOK_SCRIPTS]
    return [path for path in paths if mentions_tacitlint(path)]


def installed_hooks(project: Project, folder: str | None = None) -> list[str]:
    """Return the hooks in `folder` that run tacitlint, by themselves or through a manager.

    The default is the folder that git uses now.
    """
    if project.git_dir is None:
        return []
    folder = folder or Git(project.root).path("hooks")
    managers = [manager for manager in MANAGER_FILES if manager_files(project, manager)]
    # Husky's hooks do not have "husky" in their text. Only their folder, `.husky/_`, tells what they run.
    is_husky_folder = "husky" in managers and ".husky" in os.path.normpath(folder).split(os.sep)
    hooks = []
    for name in HOOK_NAMES:
        hook = os.path.join(folder, name)
        if os.path.isfile(hook):
            text = files.read_text(hook)
            runs_manager = is_husky_folder or any(manager in text for manager in managers)
            if "tacitlint" in text or runs_manager:
                hooks.append(hook)
    return hooks


def is_switch(assignment: str) -> bool:
    """Tell whether a `NAME=value` word switches our git hooks off in some projects, as `HUSKY=0` does."""
    switches = [_HOOKS_PATH_VARIABLE, *_SWITCH_BY_MANAGER.values()]
    return any(re.fullmatch(switch, assignment) for switch in switches)


def is_switched_off_by(project: Project, assignment: str) -> bool:
    """Tell whether a `NAME=value` word keeps this project's git hooks from running tacitlint."""
    if re.fullmatch(_HOOKS_PATH_VARIABLE, assignment):
        return bool(installed_hooks(project))
    return any(
        re.fullmatch(switch, assignment) and manager_files(project, manager)
        for manager, switch in _SWITCH_BY_MANAGER.items()
    )


def new_hooks_path(call: GitCall) -> str | None:
    """Return the value that a git command gives to `core.hooksPath`.

    Return "" if the command unsets the setting, and None if the command does not change the setting.
    """
    if call.verb != "config" or call.has("get", "get-all", "get-regexp", "help"):
        return None
    # With `--file`, the command writes to that file, and not to the repository's settings.
    if any(not file.endswith(".git/config") for file in call.values("file")):
        return None
    # Each action has two spellings, as in `git config unset NAME` and `git config --unset NAME`.
    match [word.lower() for word in call.operands]:
        case ["unset", name, *_]:
            return "" if name == _HOOKS_PATH_SETTING else None
        case [name, *_] if call.has("unset", "unset-all"):
            return "" if name == _HOOKS_PATH_SETTING else None
        case ["remove-section" | "rename-section", "core", *_]:
            return ""
        case ["core", *_] if call.has("remove-section", "rename-section"):
            return ""
        case [name, _] | ["set", name, _] if name == _HOOKS_PATH_SETTING:
            return effective_hooks_path(call.operands[-1])  # the value, in its original case
    return None


def effective_hooks_path(value: str) -> str:
    """Return the folder that a value of `core.hooksPath` names. Git takes an empty value for `/`, not for unset."""
    return value or "/"


def installed_with_path(project: Project, hooks_path: str) -> list[str]:
    """Return the hooks that would run tacitlint if `core.hooksPath` were `hooks_path`, where "" means unset.

    The result is empty if the value depends on a shell variable.
    """
    if project.git_dir is None or UNKNOWN in hooks_path:
        return []
    if not hooks_path:
        return installed_hooks(project, os.path.join(project.git_dir, "hooks"))
    return installed_hooks(project, os.path.join(project.root, os.path.expanduser(hooks_path)))


def is_lost_with_hooks_path(project: Project, hooks_path: str) -> bool:
    """Tell whether fewer hooks would run tacitlint with this value of `core.hooksPath` than do now."""
    return len(installed_with_path(project, hooks_path)) < len(installed_hooks(project))
