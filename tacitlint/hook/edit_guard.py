"""Apply the tamper guard to an agent's edit, which may move files, be inexact, or touch any agent's settings.

An edit is inexact if tacitlint cannot predict the text that the edit leaves in a file.
"""

from collections.abc import Iterator

from tacitlint.agents.all_agents import agent_with_settings_file
from tacitlint.agents.edits import Prediction
from tacitlint.core.change import Change, FileChange
from tacitlint.core.files import read_source
from tacitlint.core.project import Project
from tacitlint.core.session import Session
from tacitlint.gates.tamper import edits


def questions_about(prediction: Prediction, project: Project, session: Session) -> Iterator[str]:
    """Yield each reason why the user must approve an edit. This may record in the session that the user was asked."""
    for file in _with_moves_split(project, prediction.change):
        if file.path in prediction.unsure_paths:
            question = _question_about_inexact_edit(project, session, file)
        else:
            question = _question_about_file(project, session, file)
        if question:
            yield question


def _with_moves_split(project: Project, change: Change) -> Iterator[FileChange]:
    """Yield the files of a change, and extra changes for the side effects of each move.

    A move from `a` to `b` also yields the deletion of `a` and, if `b` exists, the overwriting of `b`.
    """
    for file in change.files:
        if file.former_path != file.path:
            yield FileChange(file.former_path, file.former_path, file.before, after=None)
            if (overwritten := read_source(project.path(file.path))) is not None:
                yield FileChange(file.path, file.path, overwritten, file.after)
        yield file


def _question_about_file(project: Project, session: Session, file: FileChange) -> str | None:
    if agent := agent_with_settings_file(file.path):
        question = edits.question_about_hook_settings(file, agent.disables_hooks)
        return question or _question_about_entries(file)
    return edits.question_about_edit(project, session, file)


def _question_about_inexact_edit(project: Project, session: Session, file: FileChange) -> str | None:
    """Return why the user must approve an edit whose result is not known, or None if no result could need that."""
    # Any edit of an agent's settings could switch the hooks off. For other files, assume the worst: an empty file.
    is_agent_settings = agent_with_settings_file(file.path) is not None
    emptied = file._replace(after="")
    if is_agent_settings or _question_about_file(project, session, emptied):
        return f"This inexact edit changes {file.path}, on which tacitlint's checks depend."
    return None


def _question_about_entries(file: FileChange) -> str | None:
    """Return why the user must approve an edit that changes when or how an agent's settings run our hook, or None."""
    from tacitlint.install import hook_entries  # noqa: PLC0415 (slow to import, and few edits need it)

    if hook_entries.are_changed(file.before or "", file.after or ""):
        return f"This edit to {file.path} changes tacitlint's hooks, or keeps the file from loading."
    return None
