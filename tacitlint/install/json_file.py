"""Read an agent's JSON settings, and plan edits to them."""

from collections.abc import Callable

from tacitlint.core import files
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.install.json_text import JsonText
from tacitlint.install.plan import Plan, Step, remove_file


def read(path: str, allow_comments: bool = True) -> JsonText:
    """Return the settings in a file, which are empty if it is missing. Raise UserError if it is invalid.

    Pass `allow_comments=False` for an agent that reads only strict JSON: no comments and no trailing commas.
    """
    text = files.decode(files.read_bytes(path) or b"", path)
    try:
        settings = JsonText(text)
        if not allow_comments:
            settings.require_plain()
    except ValueError as error:
        raise UserError(f"{path} is not valid JSON: {error}. Correct it and run this again.") from error
    return settings


def plan_edit(
    project: Project, plan: Plan, file: str, edit: Callable[[JsonText], None], step: Step, share: bool = False
) -> None:
    """Plan `step`, unless `edit` would change nothing in `file`. With `share`, tell the user to stage the file.

    `edit` is tried now, so that a bad file stops the command before anything is written. It runs again when the
    plan is applied, so as not to undo an earlier step's edit of the same file. If the edit leaves the file
    empty, the file is removed.
    """
    path = project.path(file)

    def edited_text() -> str:
        settings = read(path)
        try:
            edit(settings)
        except ValueError as error:
            raise UserError(f"{path}: {error}. Correct it and run this again.") from error
        return settings.text

    def write() -> None:
        if text := edited_text():
            files.write_text(path, text)
        else:
            remove_file(path)

    if edited_text() != read(path).text:
        plan.add(step.verb, step.target, write, file_to_stage=file if share else "")
