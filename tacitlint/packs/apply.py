"""Write the copies and the pins that were planned: all of them, or none."""

import os
import posixpath
from collections.abc import Sequence
from contextlib import suppress

from tacitlint.core import command_edits, files
from tacitlint.core.errors import UserError
from tacitlint.core.project import LOCK_FILE, Project
from tacitlint.packs import pins
from tacitlint.packs.plan import Plan, Step
from tacitlint.rules import lock


def apply(project: Project, plans: Sequence[Plan]) -> None:
    """Write and delete the plans' check files, and update the lock. On any error, restore all these files."""
    steps = [step for plan in plans for step in plan.steps]
    # None means that the file is deleted. A file that is both discarded and written gets its new content.
    contents: dict[str, bytes | None] = {step.to_discard.file: None for step in steps if step.to_discard}
    contents |= {step.to_write.file: step.to_write.text.encode() for step in steps if step.to_write}
    with lock.writing(project):
        _require_untouched(project, steps, changing_files=list(contents))
        former_contents = {file: files.read_bytes(project.path(file)) for file in [*contents, LOCK_FILE]}
        try:
            for file, content in contents.items():
                _put(project, file, content)
            pins.replace(project, [plan.old_pin for plan in plans], [plan.new_pin for plan in plans])
            project.opt_in()  # writes the settings file, if there is none
        except BaseException:
            for file, content in former_contents.items():
                with suppress(OSError):  # the first error is the one to report
                    _put(project, file, content)
            raise
    for file in contents:
        command_edits.record(project, file)  # so that the Stop gate does not report this edit


def _require_untouched(project: Project, steps: list[Step], changing_files: list[str]) -> None:
    """Raise a UserError if a file has changed since the plan was made, as it may during a long backtest."""
    expected_texts = {step.to_discard.file: step.to_discard.text for step in steps if step.to_discard}
    for file in changing_files:
        expected_text = expected_texts.get(file)  # None for a file to be added, which must not exist yet
        if pins.read_copy(project, file) != expected_text:
            raise UserError(f"{file} has changed meanwhile. Run the command again.")


def _put(project: Project, file: str, content: bytes | None) -> None:
    """Write a file, or delete it if `content` is None.

    Subfolders of the checks folder that the deletion leaves empty are removed too.
    """
    if content is not None:
        files.write_bytes(project.path(file), content)
        return
    files.remove(project.path(file))
    folder = posixpath.dirname(file)
    with suppress(OSError):  # the folder is not empty
        while folder.startswith(f"{project.checks_folder}/"):
            os.rmdir(project.path(folder))
            folder = posixpath.dirname(folder)
