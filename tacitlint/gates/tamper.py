"""The tamper guard: only the user may weaken a check, waive a finding or remove a hook.

Each `question_about_…` function returns why the user must approve an action of the agent, or None.
`weakening` finds what got past these questions.
"""

import glob
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator

from tacitlint.core.change import FileChange
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.core.roots import SETTINGS_FILE
from tacitlint.core.session import Session
from tacitlint.core.settings import PYPROJECT_FILE
from tacitlint.gates import command_text, commits, configuration
from tacitlint.gates.command_line import CommandLine
from tacitlint.lint import check_paths, waivers
from tacitlint.lint.engine import Engine
from tacitlint.lint.syntax import arguments, shell

# How the paths of the files that install the git hooks start.
GIT_HOOK_FILES = (".pre-commit-config.yaml", ".husky/", ".git/hooks/")

_PROGRAMS_THAT_CHANGE_FILES = ("rm", "mv", "unlink", "truncate", "tee")
_IN_PLACE_FLAG = re.compile(r"-\w*i")
_WEAKENING_ARGUMENT = re.compile(r"demote$|uninstall$|--waive-existing")


def question_about_edit(project: Project, session: Session, file: FileChange) -> str | None:
    before = (file.before or "").replace("\r\n", "\n")
    after = file.after or ""
    if file.path.startswith(GIT_HOOK_FILES):
        return question_about_hook_settings(file)
    if configuration.is_configuration_file(project, file.path) and before != after:
        return _question_about_configuration(project, session, file.path, before, after)
    if waivers.MARK in after and not file.path.startswith(f"{project.papercuts}/"):
        return _question_about_waivers(project, session, file.path, before, after)
    return None


def question_about_hook_settings(
    file: FileChange, disables_hooks: Callable[[str], bool] = lambda text: False
) -> str | None:
    """Ask about an edit that removes one of our hooks from a settings file, or switches all hooks off."""
    before = file.before or ""
    after = file.after or ""
    removes_hook = after.count("tacitlint") < before.count("tacitlint")
    if removes_hook or (disables_hooks(after) and not disables_hooks(before)):
        return f"This edit to {file.path} switches tacitlint's hooks off."
    return None


def _question_about_configuration(
    project: Project, session: Session, path: str, before: str, after: str
) -> str | None:
    if path == PYPROJECT_FILE and configuration.parse(path, before) == configuration.parse(path, after):
        return None
    is_check = path not in (SETTINGS_FILE, PYPROJECT_FILE)
    if is_check and not _is_committed(project, path):  # the agent may work on a new check
        return None
    session.text_asked_about(project.root, path).save(after)
    return f"This edit changes {path}, which decides what tacitlint refuses."


def _question_about_waivers(
    project: Project, session: Session, path: str, before: str, after: str
) -> str | None:
    newly_waived = _count_waivers(path, after) - _count_waivers(path, before)
    for check_id in newly_waived:
        if check_id in check_paths.files_by_id(project):
            session.waiver_was_asked_about(project.root, path).set()
            return f"This edit waives the check `{check_id}` in {path}."
    return None


def _count_waivers(path: str, text: str) -> Counter[str]:
    """Return how often a text waives each check. A waiver without a reason does not count."""
    counts: Counter[str] = Counter()
    for waiver in Engine().find_waivers(path, text):
        if waiver.reason:
            counts.update(waiver.checks)
    return counts


def question_about_command(project: Project, line: CommandLine) -> str | None:
    if not command_text.may_tamper(line.text, line.cwd, project.checks):
        return None
    for command in line.commands:
        program, *words = command.layers[-1]
        if commits.skipped_by_command(command, line.text):
            return "This command skips a check, by TACITLINT_SKIP or a Tacitlint-Ignore trailer."
        if program == "tacitlint" and _weakens_checks(words):
            return f"`tacitlint {' '.join(words)}` weakens this project's checks."
        for pattern in _changed_paths(command):
            if path := _committed_configuration_in(project, os.path.join(line.cwd, pattern)):
                return f"This command changes or removes {path}, which decides what tacitlint refuses."
    return None


def _weakens_checks(words: list[str]) -> bool:
    """Return True if these arguments of `tacitlint` demote a check, waive findings or remove the hooks."""
    if "--help" in words or "-h" in words:
        return False
    # The words in between are values, such as the text of a lesson.
    return any(_WEAKENING_ARGUMENT.match(word) for word in words[:2] + words[-2:])


def _changed_paths(command: shell.Command) -> Iterator[str]:
    """Yield the paths that a command overwrites or removes, as globs from where its line starts."""
    for output in command.outputs:
        yield os.path.join(command.directory, output)
    program, *words = command.layers[-1]
    operands = arguments.parse(program, words).words()
    if program == "git":
        changes_operands = operands[:1] in (["rm"], ["mv"])
    elif program in ("sed", "perl"):
        changes_operands = any(_IN_PLACE_FLAG.match(word) for word in words)
    else:
        changes_operands = program in _PROGRAMS_THAT_CHANGE_FILES
    if changes_operands:
        for operand in operands:
            yield os.path.join(command.works_in(), operand)


def _committed_configuration_in(project: Project, pattern: str) -> str | None:
    """Return a committed check or settings file that a glob names, itself or by a folder above it."""
    if "\0" in pattern:  # no path has one, and `glob` would raise
        return None
    for target in filter(None, map(project.relative, glob.glob(pattern))):
        for path in (*check_paths.listing(project), SETTINGS_FILE):
            is_named = target in (path, ".") or path.startswith(f"{target}/")
            if is_named and _is_committed(project, path):
                return path
    return None


def _is_committed(project: Project, path: str) -> bool:
    return project.git_dir is not None and Git(project.root).has("HEAD", path)
