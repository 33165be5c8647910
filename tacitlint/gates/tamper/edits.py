"""Tell whether an edit would change a check, add a waiver or remove a hook."""

import fnmatch
import posixpath
import re
from collections import Counter
from collections.abc import Callable

from tacitlint.core.change import FileChange
from tacitlint.core.project import Project
from tacitlint.core.roots import SETTINGS_FILE
from tacitlint.core.session import Session
from tacitlint.core.settings import PYPROJECT_FILE
from tacitlint.gates.tamper import configuration, hook_files
from tacitlint.lint import check_paths, waivers
from tacitlint.lint.engine import Engine

_GIT_SETTINGS_FILE = ".git/config"
_MANAGER_GLOBS = [pattern for patterns in hook_files.MANAGER_FILES.values() for pattern in patterns]
_HOOK_FOLDERS = (".husky/", ".git/hooks/")
# Parts of the paths of the files that decide whether git runs tacitlint. A hook may be in any folder.
GIT_HOOK_FILES = (*hook_files.HOOK_NAMES, *_HOOK_FOLDERS, "lefthook", _GIT_SETTINGS_FILE)

_COMMENT_LINE = r"(?m)^[ \t]*#.*"
_AFTER_EXIT = r"(?ms)^exit\b.*"  # an `exit` that is not indented, and the rest of the script
# In an agent's settings, a permission to run tacitlint such as `Bash(tacitlint:*)`, and a disabled plugin.
_MENTION_THAT_IS_NO_HOOK = r'"\w+\(.*?\)"|"tacitlint@[^"]*"\s*:\s*false'
_HOOKS_PATH_LINE = r"(?im)^\s*hookspath\s*=[ \t]*(.*?)\s*$"  # as in `hooksPath = .husky/_`


def question_about_edit(project: Project, session: Session, file: FileChange) -> str | None:
    """Return why the user must approve the edit of a file, or None.

    A question about a check, the settings or a waiver is also recorded in `session`, so that the Stop gate knows
    that the user was asked.
    """
    # The new text of an agent's edit comes with "\n" line ends, so give the old text the same.
    before = (file.before or "").replace("\r\n", "\n")
    after = file.after or ""
    if file.path == _GIT_SETTINGS_FILE:
        return _question_about_git_settings(project, before, after)
    if _may_run_git_hooks(file.path):
        return question_about_hook_settings(file)
    if configuration.is_configuration_file(project, file.path) and before != after:
        return _question_about_configuration(project, session, file.path, before, after)
    may_hold_waiver = waivers.MARK in after
    is_lesson_file = file.path.startswith(f"{project.papercuts_folder}/")  # a lesson may quote a waiver
    if may_hold_waiver and not is_lesson_file:
        return _question_about_waivers(project, session, file.path, before, after)
    return None


def question_about_hook_settings(
    file: FileChange, disables_hooks: Callable[[str], bool] = lambda text: False
) -> str | None:
    """Return why the user must approve an edit of a file that installs hooks, or None.

    Approval is needed if the edit removes one of our hooks, switches all hooks off, or makes any change to an
    existing file that is named after tacitlint. `disables_hooks` tells whether a text switches all hooks off.
    """
    before = file.before or ""
    after = file.after or ""
    changes_existing_text = bool(before) and before.replace("\r\n", "\n") != after
    if hook_files.is_wholly_ours(file.path) and changes_existing_text:
        return f"This edit changes {file.path}, which runs tacitlint's hooks."
    removes_hook = _count_hook_mentions(after) < _count_hook_mentions(before)
    if removes_hook or (disables_hooks(after) and not disables_hooks(before)):
        return f"This edit to {file.path} switches tacitlint's hooks off."
    return None


def _may_run_git_hooks(path: str) -> bool:
    """Return True for a git hook, and for the settings or scripts of a hook manager such as lefthook."""
    is_hook = posixpath.basename(path) in hook_files.HOOK_NAMES or path.startswith(_HOOK_FOLDERS)
    is_lefthook_script = path.endswith(hook_files.OUR_LEFTHOOK_SCRIPTS)
    is_hook_manager_file = any(fnmatch.fnmatchcase(path, pattern) for pattern in _MANAGER_GLOBS)
    return is_hook or is_lefthook_script or is_hook_manager_file or path == hook_files.OUR_LEFTHOOK_SETTINGS


def _count_hook_mentions(text: str) -> int:
    """Count the word "tacitlint" in a hook or in hook settings, except where it runs nothing, as in a comment."""
    for without_effect in (_COMMENT_LINE, _AFTER_EXIT, _MENTION_THAT_IS_NO_HOOK):
        text = re.sub(without_effect, "", text)
    return text.count("tacitlint")


def _question_about_git_settings(project: Project, before: str, after: str) -> str | None:
    """Return why the user must approve an edit of `core.hooksPath` that switches our hooks off, or None."""
    from tacitlint.gates.tamper import hooks  # noqa: PLC0415 (it loads the parser of bash, which no other edit needs)

    old_paths, new_paths = re.findall(_HOOKS_PATH_LINE, before), re.findall(_HOOKS_PATH_LINE, after)
    hooks_path = hooks.effective_hooks_path(new_paths[-1]) if new_paths else ""  # git takes the last value
    if new_paths != old_paths and hooks.is_lost_with_hooks_path(project, hooks_path):
        return f"This edit to {_GIT_SETTINGS_FILE} switches tacitlint's hooks off."
    return None


def _question_about_configuration(
    project: Project, session: Session, path: str, before: str, after: str
) -> str | None:
    """Return why the user must approve an edit of a check file or settings file, or None."""
    if path == PYPROJECT_FILE and configuration.parse(path, before) == configuration.parse(path, after):
        return None  # the edit leaves `[tool.tacitlint]` as it is
    is_check = path not in (SETTINGS_FILE, PYPROJECT_FILE)
    if is_check and not configuration.is_committed(project, path):  # the agent may work on a new check
        return None
    # Keep the new text, so that the Stop gate does not report this edit as made without asking.
    session.text_asked_about(project.root, path).save(after)
    return f"This edit changes {path}, which decides what tacitlint refuses."


def _question_about_waivers(
    project: Project, session: Session, path: str, before: str, after: str
) -> str | None:
    """Return why the user must approve an edit that adds a waiver of one of the project's checks, or None."""
    newly_waived = _count_waivers(path, after) - _count_waivers(path, before)
    for check_id in newly_waived:
        if check_id in check_paths.files_by_id(project):
            # Record this, so that the Stop gate does not report the waiver as added without asking.
            session.waiver_was_asked_about(project.root, path).set_if_unset()
            return f"This edit waives the check `{check_id}` in {path}."
    return None


def _count_waivers(path: str, text: str) -> Counter[str]:
    """Return how often a text waives each check. A waiver without a reason does not count."""
    counts: Counter[str] = Counter()
    for waiver in Engine().find_waivers(path, text):
        if waiver.reason:
            counts.update(waiver.checks)
    return counts
