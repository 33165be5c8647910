"""Which checks belong to a papercut, and where the others come from."""

import re

from tacitlint.core.project import Project
from tacitlint.lint import check_paths
from tacitlint.packs import pins
from tacitlint.papercuts.log import Log
from tacitlint.promote import check_file
from tacitlint.promote.installed import InstalledCheck
from tacitlint.rules import lock


def checks_of(project: Project, installed: dict[str, InstalledCheck], log: Log, lesson_id: str) -> list[str]:
    """Return the ids of the installed checks of a lesson, and of the lessons that were merged into it.

    A lesson's checks are the check with the lesson's id, any numbered checks such as `<id>-2`, and any mined checks
    that the log assigns to the lesson. A check that `add` copied, or that `sync` made from a rule, never belongs to
    a lesson, even if the ids match.
    """
    check_ids = []
    for base_id in [lesson_id, *log.merged_ids(lesson_id)]:
        check_ids += [base_id, *_numbered_checks(installed, log, base_id)]
    check_ids += log.mined_check_ids(lesson_id)
    return [
        check_id
        for check_id in dict.fromkeys(check_ids)
        if check_id in installed
        and not copied_from(project, check_id)
        and not _rules_file_of(project, check_id)
    ]


def copied_from(project: Project, check_id: str) -> str:
    """Return "the library" or "the pack `name`" if `add` copied a check, and otherwise ""."""
    pin = pins.of_check(project, check_id)
    if isinstance(pin, lock.PackPin):
        return f"the pack `{pin.pack}`"
    return "the library" if pin else ""


def how_to_remove(project: Project, check_id: str) -> str:
    """For a check that belongs to no lesson, tell the user where the check comes from and how to remove it."""
    switch_off = f'set `severity = "off"` under {project.settings.place_of_override(check_id)}'
    pin = pins.of_check(project, check_id)
    if isinstance(pin, lock.PackPin):
        return f"It is a check of the pack `{pin.pack}`. To stop it, {switch_off}."
    if pin:
        return f"It is a check from the library. Run `tacitlint remove {check_id}`."
    if rules_file := _rules_file_of(project, check_id):
        return (
            f"It is the check of a rule in {rules_file}. Delete the rule and run `tacitlint sync`, "
            f"or {switch_off}."
        )
    return (
        f"It is a check that stands alone. Delete {check_paths.file_of(project, check_id)}, or {switch_off}."
    )


def _numbered_checks(installed: dict[str, InstalledCheck], log: Log, lesson_id: str) -> list[str]:
    """Return the ids such as `<id>-2` that `promote` gave to a lesson's second and later checks."""
    first = installed.get(lesson_id)
    # A check may record a digest of the lesson that it was made from.
    lesson_digest = first.check.lesson_digest if first and first.check else ""
    check_ids = []
    for check_id, candidate in installed.items():
        if not re.fullmatch(rf"{re.escape(lesson_id)}-\d+", check_id):
            continue
        if log.history(check_id):  # the id, such as `tabs-2`, belongs to another lesson
            continue
        if lesson_digest and candidate.check:
            is_from_lesson = candidate.check.lesson_digest == lesson_digest
        else:  # there are no digests to compare
            is_from_lesson = check_file.is_written_by(candidate.text, check_file.PROMOTE)
        if is_from_lesson:
            check_ids.append(check_id)
    return check_ids


def _rules_file_of(project: Project, check_id: str) -> str:
    """If `sync` made this check from a rule, return the file that has the rule. Otherwise return ""."""
    return next((entry.file for entry in lock.read(project) or [] if check_id in entry.checks), "")
