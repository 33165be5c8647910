"""Read the calls of VS Code's tools."""

from functools import partial

from tacitlint.agents import events, shell
from tacitlint.agents.agent import Payload
from tacitlint.agents.copilot import tool_use, vscode_edits
from tacitlint.agents.copilot.tool_use import ToolUse
from tacitlint.agents.edits import FileEdit, abstain
from tacitlint.learn.observing.tool_call import WHOLE_FILE_WRITE, ToolCall

TOOLS = (
    "run_in_terminal",
    "read_file",
    "create_file",
    "replace_string_in_file",
    "multi_replace_string_in_file",
    "apply_patch",
    "insert_edit_into_file",
    "edit_notebook_file",
    "memory",
)


def read_before(use: ToolUse) -> events.Event | None:
    """Return the event before a call of one of `TOOLS`, or None if it does not concern tacitlint."""
    match use.tool:
        case "run_in_terminal":
            return tool_use.before_command(use)
        case "read_file":
            return events.BeforeRead(_path(use))
        case "create_file":
            return _before_text_edits(
                [FileEdit(_path(use), partial(vscode_edits.create, use.text("content")))]
            )
        case "replace_string_in_file":
            return _before_replacements(use, [use.input])
        case "multi_replace_string_in_file":
            return _before_replacements(use, use.input["replacements"])
        case "apply_patch":
            event = tool_use.before_patch(use, use.text("input"), vscode_edits.apply_patch)
            return _before_text_edits(event.edits) if isinstance(event, events.BeforeEdit) else event
        case "insert_edit_into_file":  # a second model merges the code in, so the result is unknown
            return events.BeforeEdit([FileEdit(_path(use), abstain)])
        case "edit_notebook_file":
            return events.BeforeEdit([FileEdit(_path(use), partial(vscode_edits.edit_notebook, use.input))])
        case _:  # `memory` looks like an edit, but its files are outside the project
            return None


def read_after(use: ToolUse) -> events.AfterTool:
    """Return the event after a call of one of `TOOLS`. VS Code does not say whether the call succeeded."""
    call = _read_call(use)._replace(is_outcome_known=False)
    is_still_running = bool(use.input.get("isBackground")) or use.input.get("mode") == "async"
    return events.AfterTool(call, is_still_running, is_powershell=shell.is_powershell())


def _read_call(use: ToolUse) -> ToolCall:
    """Return a call with its command, file or texts filled in, but without its outcome."""
    call = use.as_call()
    match use.tool:
        case "run_in_terminal":
            return use.as_command()
        case "read_file":
            return call._replace(file=_path(use))
        case "create_file":
            return call._replace(tool=WHOLE_FILE_WRITE, file=_path(use), new_text=use.text("content"))
        case "replace_string_in_file":
            return call._replace(
                file=_path(use), old_text=use.text("oldString"), new_text=use.text("newString")
            )
        case "apply_patch":
            return use.as_patch(use.text("input"))
        case _:
            return call._replace(other_input=use.input)


def _before_replacements(use: ToolUse, replacements: list[Payload]) -> events.BeforeEdit:
    """Return an event with one edit for each file, which makes all the replacements in that file."""
    by_path: dict[str, list[Payload]] = {}
    for replacement in replacements:
        by_path.setdefault(use.absolute(replacement["filePath"]), []).append(replacement)
    return _before_text_edits(
        [FileEdit(path, partial(vscode_edits.replace, in_file)) for path, in_file in by_path.items()]
    )


def _before_text_edits(edits: list[FileEdit]) -> events.BeforeEdit:
    """Return the event before these edits, with the result marked as unknown for each notebook.

    The model edits a notebook in a text format of VS Code's, and not as the JSON that is saved.
    """
    return events.BeforeEdit(
        [edit._replace(rewrite=abstain) if edit.path.endswith(".ipynb") else edit for edit in edits]
    )


def _path(use: ToolUse) -> str:
    return use.absolute(use.text("filePath"))
