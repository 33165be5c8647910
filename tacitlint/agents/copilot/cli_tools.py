"""Read the tool calls of Copilot CLI. Its payloads use Claude Code's names for the tools, such as `Bash`."""

import re
from functools import partial

from tacitlint.agents import events, shell
from tacitlint.agents.copilot import edits, patches, tool_use
from tacitlint.agents.copilot.tool_use import ToolUse
from tacitlint.agents.edits import FileEdit
from tacitlint.learn.observing.tool_call import WHOLE_FILE_WRITE, ToolCall

# The last line of a command's result if the command has ended, such as `<exited with exit code 1>`.
_EXIT_LINE = r"\n?<(?:shellId: [^\n]* completed|exited) with exit code (-?\d+)>\s*\Z"
# The last line if the command is still running.
_STILL_RUNNING_LINE = r"<command [^\n]*with shellId: [^\n]*\s*\Z"


def read_before(use: ToolUse) -> events.Event | None:
    """Return the event before a call, or None if the tool does not concern tacitlint."""
    match use.tool, use.input:
        case "Bash", _:
            return tool_use.before_command(use)
        # Some models get a single tool, `Edit`, for reading, creating and editing files.
        case ("Read", _) | ("Edit", {"command": "view"}):
            return events.BeforeRead(use.absolute(use.text("path")))
        case "Edit", str(patch_text):
            return tool_use.before_patch(use, patch_text, patches.rewrite)
        case "Write" | "Edit", {"path": str(path), "file_text": str(content)}:
            path = use.absolute(path)
            return events.BeforeEdit([FileEdit(path, partial(edits.create, path, content))])
        case "Edit", {"path": str(path), "old_str": str(old), "new_str": str(new)}:
            return events.BeforeEdit([FileEdit(use.absolute(path), partial(edits.replace, old, new))])
        case _:
            return tool_use.before_other_tool(use)


def read_after(use: ToolUse, result: str, error: str | None) -> events.AfterTool:
    """Return the event after a call, given the `result` that the model reads, and the `error` of a failed tool."""
    call = _read_call(use)._replace(error=error)
    if call.command is None or error is not None:
        return events.AfterTool(call)
    # The shell tool reports no error when a command fails, so read the exit code from the result.
    exit_line = re.search(_EXIT_LINE, result)
    if exit_line is None:
        call = call._replace(is_outcome_known=False)
    elif exit_line[1] != "0":
        call = call._replace(error=shell.exit_error(exit_line[1], result[: exit_line.start()]))
    else:
        call = call._replace(output=result[: exit_line.start()])
    is_still_running = bool(re.search(_STILL_RUNNING_LINE, result))
    return events.AfterTool(call, is_still_running, is_powershell=shell.is_powershell())


def _read_call(use: ToolUse) -> ToolCall:
    """Return a call with its command, file or texts filled in, but without its outcome."""
    call = use.as_call()
    match use.tool, use.input:
        case "Bash", {"command": str()}:
            return use.as_command()
        case "Edit", str(patch_text):
            return use.as_patch(patch_text)
        case "Write" | "Edit", {"path": str(path), "file_text": str(content)}:
            return call._replace(tool=WHOLE_FILE_WRITE, file=use.absolute(path), new_text=content)
        case "Edit", {"path": str(path), "old_str": str(old), "new_str": str(new)}:
            return call._replace(file=use.absolute(path), old_text=old, new_text=new)
        case "Read" | "Edit", {"path": str(path)}:
            return call._replace(file=use.absolute(path))
        case _:
            return call._replace(other_input=use.input)
