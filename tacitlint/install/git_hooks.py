"""Add tacitlint to a git hook and remove it again, keeping whatever else the hook does.

A shell script gets our block of lines at its top. Any other hook is renamed to `<name>.before-tacitlint`
("set aside"), and replaced with a script that runs our block and then that hook.
"""

import os
import re
import shutil
from typing import NamedTuple

from tacitlint.core import files
from tacitlint.core.errors import UserError
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.core.roots import relative_to
from tacitlint.install import husky, lfs, locate

COMMIT = "pre-commit"
MESSAGE = "commit-msg"
PUSH = "pre-push"
NAMES = (COMMIT, MESSAGE, PUSH)
# What each hook gives to `tacitlint`. For MESSAGE, the path of the message's file follows.
GATE_ARGUMENTS = {COMMIT: "check --staged", MESSAGE: "gate commit-msg", PUSH: "gate pre-push"}

BLOCK_START = "# >>> tacitlint"
BLOCK_END = "# <<< tacitlint"
# The two markers and the lines between them. They may be indented, as in a YAML file.
BLOCK = re.compile(rf"^[ ]*{BLOCK_START}\r?\n.*?{BLOCK_END}\r?\n", re.DOTALL | re.MULTILINE)
SET_ASIDE_SUFFIX = ".before-tacitlint"

_SHEBANG_LINE = re.compile(r"#!.*\n")
# What must stay above our block: the `#!` line, and the line with which husky 5 to 8 start the script anew,
# which is `. "$(dirname "$0")/_/husky.sh"`.
_PREAMBLE = re.compile(r"(#!.*\n)?(\s*\. .*_/husky\.sh.*\n)?")
_SHELL_NAME = re.compile(r"\b(ba|da|z|k)?sh\b")  # as in `#!/bin/sh` or `#!/usr/bin/env bash`
_OUR_SHEBANG = "#!/bin/sh\n"
_EXECUTABLE_MODE = 0o755

# Runs the hook that was set aside: from the mirror if there is one (see `_rebuild_mirror`), or else directly.
# `${0%/*}` is the folder of the running hook.
_RUN_SET_ASIDE_HOOK = """\
t="${{0%/*}}{suffix}/{name}"; [ -e "$t" ] || t="${{0%/*}}/{name}{suffix}"
exec "$t" "$@"
"""
# Matches those lines, also as release 0.1.0 wrote them.
_SET_ASIDE_CALL = re.compile(rf'^t="\$\{{0%/\*\}}{SET_ASIDE_SUFFIX}/.*\nexec "\$t" "\$@"\n', re.MULTILINE)

_COMMIT_SCRIPT = f"{locate.git_hook_command(GATE_ARGUMENTS[COMMIT])} || exit $?\n"
_MESSAGE_SCRIPT = locate.git_hook_command(f'{GATE_ARGUMENTS[MESSAGE]} "$1"') + " || exit $?\n"

# Git sends the pushed refs on stdin, and `cat` consumes them. The `exec` with a heredoc puts them back on
# stdin for the rest of the hook.
_PUSH_SCRIPT = f"""\
refs=$(cat)
printf '%s\\n' "$refs" | {{ {locate.git_hook_command(GATE_ARGUMENTS[PUSH])}; }} || exit $?
[ -z "$refs" ] || exec <<REFS
$refs
REFS
"""

_SCRIPT_BY_HOOK = {COMMIT: _COMMIT_SCRIPT, MESSAGE: _MESSAGE_SCRIPT, PUSH: _PUSH_SCRIPT}


class Hook(NamedTuple):
    """A file that runs at one of git's hooks, started by git itself or by a hook manager."""

    name: str  # one of NAMES
    path: str
    must_be_executable: bool = True  # false if a manager hands the file to `sh`

    @property
    def text(self) -> str:
        """The file's text, or "" if there is no file."""
        return files.read_text(self.path)

    @property
    def is_enabled(self) -> bool:
        """Whether the file exists, and is executable if it has to be."""
        return os.access(self.path, os.X_OK if self.must_be_executable else os.F_OK)

    @property
    def has_our_block(self) -> bool:
        return BLOCK_START in self.text

    @property
    def set_aside_path(self) -> str:
        """Where the user's hook goes if our block cannot be added to it."""
        return os.path.join(os.path.dirname(self.path), self.name + SET_ASIDE_SUFFIX)

    def renamed(self, suffix: str) -> "Hook":
        """Return the hook as it is after a hook manager has added `suffix` to its file's name."""
        return self._replace(path=self.path + suffix)

    def calls(self, command: re.Pattern[str]) -> bool:
        """Return whether the hook is enabled, and `command` matches a line outside our block that is no comment."""
        lines = BLOCK.sub("", self.text).splitlines()
        code = "\n".join(line for line in lines if not line.lstrip().startswith("#"))
        joined_lines = code.replace("\\\n", "").splitlines()  # a final backslash continues a line
        return self.is_enabled and any(command.search(line) for line in joined_lines)


class Edit(NamedTuple):
    """A change that makes a hook run our block."""

    hook: Hook
    new_text: str
    sets_aside: bool = False  # whether the present file is renamed first

    def apply(self) -> None:
        """Write the hook, after setting the present file aside if the edit asks for that."""
        if self.sets_aside:
            os.replace(self.hook.path, self.hook.set_aside_path)
            _rebuild_mirror(os.path.dirname(self.hook.path))
        # A script that a hook manager runs with `sh` is committed. Making it executable would be a needless change.
        keeps_its_mode = self.hook.is_enabled and not self.hook.must_be_executable
        files.write_text(self.hook.path, self.new_text, mode=None if keeps_its_mode else _EXECUTABLE_MODE)


def find(project: Project, hook_name: str) -> Hook:
    """Return the hook file that git runs. The file need not exist.

    With husky 9, git runs a generated file that calls the team's script, so return the team's script.
    """
    folder = os.path.realpath(Git(project.root).path("hooks"))
    if scripts_folder := husky.scripts_folder(folder):
        return Hook(hook_name, os.path.join(scripts_folder, hook_name), must_be_executable=False)
    return Hook(hook_name, os.path.join(folder, hook_name))


def is_shared(project: Project, hook: Hook) -> bool:
    """Return whether a hook lies outside the repository, so that other repositories may run it too."""
    # In a linked worktree, the hooks may be in the main worktree (`main_root`) or in the git folder.
    repository_folders = (project.root, project.main_root, os.path.realpath(project.git_dir or project.root))
    return not any(relative_to(folder, hook.path) for folder in repository_folders)


def block(hook_name: str, with_lfs: bool = False) -> str:
    """Return our lines for a hook, with the markers around them. `with_lfs` adds the upload of Git LFS."""
    upload = lfs.UPLOAD_SCRIPT if with_lfs else ""
    return f"{BLOCK_START}\n{_SCRIPT_BY_HOOK[hook_name]}{upload}{BLOCK_END}\n"


def script(hook_name: str) -> str:
    """Return a script that runs only the gate of a hook."""
    return _OUR_SHEBANG + block(hook_name)


def starts_with_our_block(hook: Hook) -> bool:
    """Return whether a hook runs our block, unedited, before anything that could end the script."""
    _, body = _split_preamble(hook.text)
    return body.startswith((block(hook.name), block(hook.name, with_lfs=True)))


def plan_edit(hook: Hook) -> Edit | None:
    """Return the edit that makes a hook run the current version of our block, or None if it already does.

    Raise UserError if the hook must be set aside, and that would overwrite a file.
    """
    if os.path.islink(hook.path) and hook.is_enabled and starts_with_our_block(hook):
        return None  # the link leads to a script in which the team already keeps our block
    edit = _desired_edit(hook)
    if edit.new_text == hook.text and hook.is_enabled:
        return None
    if edit.sets_aside and os.path.lexists(hook.set_aside_path):
        raise UserError(f"{hook.path} must be renamed to {hook.set_aside_path}, which exists. Remove one.")
    return edit


def uninstall(hook: Hook) -> None:
    """Remove our block from a hook. If we wrote the whole file, delete it, or put back the hook that was set aside."""
    remainder = BLOCK.sub("", hook.text)
    # A script that we wrote from scratch leaves only our shebang, and maybe the call of the old hook.
    has_user_lines = _SET_ASIDE_CALL.sub("", remainder) != _OUR_SHEBANG
    if has_user_lines:
        files.write_text(hook.path, remainder)
    elif os.path.lexists(hook.set_aside_path):
        os.replace(hook.set_aside_path, hook.path)
        _rebuild_mirror(os.path.dirname(hook.path))
    else:
        files.remove(hook.path)


def _desired_edit(hook: Hook) -> Edit:
    """Return the edit that gives a hook the current version of our block, even if the edit changes nothing.

    Git LFS installs its pre-push hook only where there is no such file. So if we create the pre-push file, and
    it calls no older hook, our block does the LFS upload too (`with_lfs`).
    """
    is_push = hook.name == PUSH
    is_link = os.path.islink(hook.path)
    call_set_aside = _RUN_SET_ASIDE_HOOK.format(name=hook.name, suffix=SET_ASIDE_SUFFIX)
    # The hook without our block. If it calls a set-aside hook as an earlier release did, that call is updated.
    rest = _SET_ASIDE_CALL.sub(call_set_aside, BLOCK.sub("", hook.text))

    is_users_hook = (rest != "" or is_link) and not hook.has_our_block
    if is_users_hook and not hook.is_enabled:
        # Git skips this hook, which is not executable or is a broken link. Set it aside, and do not call it.
        return Edit(hook, _OUR_SHEBANG + block(hook.name, with_lfs=is_push), sets_aside=True)
    if is_link or not _is_shell_script(rest):
        # Our block fits only into a shell script, and writing to a link would change the link's target.
        # Set the hook aside, and call it after our block.
        return Edit(hook, script(hook.name) + call_set_aside, sets_aside=True)

    # The hook is a shell script, or does not exist yet. If our block already does the LFS upload, we created
    # the file, though the user may have added lines since.
    is_our_file = rest in ("", _OUR_SHEBANG) or lfs.UPLOAD_SCRIPT in hook.text
    our_block = block(hook.name, with_lfs=is_push and is_our_file)
    preamble, body = _split_preamble(rest or _OUR_SHEBANG)
    return Edit(hook, preamble + our_block + body)  # ours first, since the body may `exec` or `exit`


def _split_preamble(text: str) -> tuple[str, str]:
    """Return the lines that must stay at the top of a script, which may be none, and the rest."""
    body = _PREAMBLE.sub("", text, count=1)
    return text.removesuffix(body), body


def _is_shell_script(text: str) -> bool:
    if shebang := _SHEBANG_LINE.match(text):
        return _SHELL_NAME.search(shebang.group()) is not None
    return "\0" not in text  # git hands a text file with no shebang to `sh`


def _rebuild_mirror(folder: str) -> None:
    """Rebuild the "mirror" `<folder>.before-tacitlint`, or remove it if no hook in `folder` is set aside.

    A hook may depend on its own name or on the files beside it, so a set-aside hook is run through the mirror.
    The mirror has a symlink to each file under its original name: `pre-push` -> `pre-push.before-tacitlint`.
    Only a folder inside `.git` gets a mirror, and only where links can be made.
    """
    if ".git" not in folder.split(os.sep):  # in the working tree, a mirror would show in `git status`
        return
    mirror = folder + SET_ASIDE_SUFFIX
    shutil.rmtree(mirror, ignore_errors=True)
    names = os.listdir(folder)
    if not any(name.endswith(SET_ASIDE_SUFFIX) for name in names):
        return

    os.makedirs(mirror, exist_ok=True)
    try:
        for name in names:
            if name + SET_ASIDE_SUFFIX in names:
                continue  # this is our script; the hook that it replaced is linked under this name instead
            target = os.path.relpath(os.path.join(folder, name), mirror)
            os.symlink(target, os.path.join(mirror, name.removesuffix(SET_ASIDE_SUFFIX)))
    except OSError:  # the user may not make links, as is usual on Windows; the hook then runs directly
        shutil.rmtree(mirror)
