"""Find the checks and settings that were weakened without the user being asked, as by a shell command."""

from typing import Any

from tacitlint.core import command_edits
from tacitlint.core.change import Change, FileChange
from tacitlint.core.project import Project
from tacitlint.core.session import Session
from tacitlint.core.settings import PYPROJECT_FILE
from tacitlint.core.severity import Severity
from tacitlint.gates.tamper import configuration

# The keys of a check file that have no effect on what code it matches.
_KEYS_THAT_DO_NOT_MATCH_CODE = ("message", "why", "bad", "good", "severity", "evidence", "lesson")


def weakened_paths(project: Project, session: Session, change: Change) -> set[str]:
    """Return the check files and settings files that a change weakens without the user having been asked."""
    return {file.former_path for file in change.files if _is_weakened_unasked(project, session, file)}


def _is_weakened_unasked(project: Project, session: Session, file: FileChange) -> bool:
    """True if a file's change may weaken a check or the settings, and the user was not asked about the change."""
    if not configuration.is_configuration_file(project, file.former_path):
        return False
    if _was_user_asked(project, session, file):
        return False
    if file.before is None:  # a new file weakens nothing, unless it holds settings that override a check
        return "overrides" in (configuration.parse(file.path, file.after or "") or {})
    if file.after is not None and configuration.is_configuration_file(project, file.path):
        return _may_be_weaker(file.former_path, file.before, file.after)
    # The file is deleted, or moved to where tacitlint does not read it.
    if file.former_path == PYPROJECT_FILE:  # that matters only if it held tacitlint's settings
        return _may_be_weaker(file.former_path, file.before, after="")
    return True


def _was_user_asked(project: Project, session: Session, file: FileChange) -> bool:
    """True if the file's new state comes from an edit, or a command such as `demote`, that the user was asked about."""
    if file.after is not None and file.after == session.text_asked_about(project.root, file.path).load():
        return True
    was_asked_about_command = session.weakening_was_asked_about(project.root).is_set()
    return was_asked_about_command and command_edits.is_recorded(project, file.former_path, file.after)


def _may_be_weaker(path: str, before: str, after: str) -> bool:
    """Return True if the edit from `before` to `after` may weaken a check or the settings.

    A lower severity counts, and so does any change to what is matched, since only a person can tell whether a
    new regex is weaker. New wording, new examples and a higher severity do not count.
    """
    old = configuration.parse(path, before)
    new = configuration.parse(path, after)
    if old is None or new is None:  # invalid TOML cannot be compared, so it counts unless both are invalid
        return old != new
    return _strictness(new) < _strictness(old) or _what_is_matched(old) != _what_is_matched(new)


def _strictness(table: dict[str, Any]) -> int:
    """Return the strength of a table's severity. A missing or unknown one counts as an error."""
    try:
        return Severity(table["severity"]).strength
    except (KeyError, ValueError):
        return Severity.ERROR.strength


def _what_is_matched(table: dict[str, Any]) -> dict[str, Any]:
    """Return the part of a table that decides what code is matched."""
    return {key: value for key, value in table.items() if key not in _KEYS_THAT_DO_NOT_MATCH_CODE}
