"""The checks that a project has now, as `sync` and `promote` need to know them."""

from dataclasses import dataclass

from tacitlint.core import words
from tacitlint.core.project import Project
from tacitlint.lint import check_paths, load_checks, unloaded_checks
from tacitlint.lint.check import COMMAND, Check
from tacitlint.promote import message
from tacitlint.promote.lesson import Lesson


@dataclass(frozen=True)
class InstalledCheck:
    file: str
    text: str
    check: Check | None  # as its file has it, with no override applied; None if the file does not load


def read(project: Project) -> dict[str, InstalledCheck]:
    """Return every check file by its id, including those that are switched off or do not load.

    Raise a UserError if some check files are missing from the working tree, as in a sparse checkout. Otherwise
    the caller would think that those checks had been deleted.
    """
    unloaded_checks.require_in_reach(project)
    checks = {check.id: check for check in load_checks.load_as_written(project)}
    return {
        check_id: InstalledCheck(
            file, text=data.decode("utf-8", "surrogateescape"), check=checks.get(check_id)
        )
        for check_id, (file, data) in load_checks.read_by_id(project).items()
    }


def file_of(installed: dict[str, InstalledCheck], project: Project, check_id: str) -> str:
    """Return the file to write a check to: its existing file, which may be in a subfolder, or else a new file."""
    if check_id in installed:
        return installed[check_id].file
    return check_paths.default_file(project, check_id)


def are_equivalent(first: Check, second: Check) -> bool:
    """True if two checks are equivalent, so that having both would report each mistake twice."""
    has_reminder = first.severity.reminds or second.severity.reminds
    # Reminders that match the same code may show different lessons, so their messages must be equal too.
    # So must the severities, since a reminder cannot replace a check that blocks.
    if has_reminder and (first.severity, first.message) != (second.severity, second.message):
        return False
    return _what_is_matched(first) == _what_is_matched(second)


def _what_is_matched(check: Check) -> tuple[object, ...]:
    # `spec` is what the kind looks for, such as the regex of a `[grep]`.
    return check.kind, check.spec, check.paths, check.branches


def is_drafted_from(check: Check, lesson: Lesson) -> bool:
    """True if the check was made from the lesson as it stands now."""
    if check.lesson_digest:
        return check.lesson_digest == lesson.digest
    # The check records no digest, so compare words: its message should end with the lesson's rule.
    rule_words = words.tokens(message.summary(lesson.text))
    if not rule_words:
        return False
    last_words_of_message = words.tokens(check.message)[-len(rule_words) :]
    if last_words_of_message != rule_words:
        return False
    # The check must also have all the lesson's paths. A check on commands is exempt, since it has no paths.
    return check.judges == COMMAND or set(lesson.paths) <= set(check.paths)
