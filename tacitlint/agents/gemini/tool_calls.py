"""Read a tool call of Gemini CLI, from a hook's payload or from a transcript."""

import re

from tacitlint.agents import shell
from tacitlint.agents.agent import Payload
from tacitlint.agents.gemini import file_paths
from tacitlint.learn.observing.tool_call import WHOLE_FILE_WRITE, ToolCall

WRITE = "write_file"
REPLACE = "replace"
READ = "read_file"
SHELL = "run_shell_command"

# The lines that Gemini CLI puts after a command's output. There is no exit code if it is 0.
_TRAILER = (
    r"(?:\nExit Code: (?P<exit_code>-?\d+))?"
    r"(?:\nSignal: (?P<signal>\w+))?"
    r"(?:\nBackground PIDs: .*)?"
    r"\nProcess Group PGID: \d+\Z"
)
_TIMED_OUT = "Command was automatically cancelled"
# The second is for a command that was started in the background.
_IN_BACKGROUND = ("Command moved to background", "Command is running in background")


def read_request(tool: str, tool_input: Payload, session_id: str, cwd: str) -> ToolCall:
    """Return a call as the model made it, without its id and its result."""
    call = ToolCall(id="", session_id=session_id, tool=tool)
    if tool == SHELL:
        command = shell.clean_line(str(tool_input["command"]))
        return call._replace(command=command, description=str(tool_input.get("description") or ""))
    if tool not in (WRITE, REPLACE, READ):
        return call._replace(other_input=tool_input)
    call = call._replace(file=file_paths.resolve(cwd, tool_input["file_path"]))
    if tool == WRITE:
        return call._replace(tool=WHOLE_FILE_WRITE, new_text=str(tool_input["content"]))
    if tool == REPLACE:
        return call._replace(old_text=str(tool_input["old_string"]), new_text=str(tool_input["new_string"]))
    return call


def with_result(call: ToolCall, output: object, display: object, error: str | None) -> ToolCall:
    """Return a call with its result. `output` is what the model gets, and `display` what the user is shown."""
    if error is not None:
        return call._replace(error=error)
    if call.command is not None:
        return _with_command_outcome(call, _unwrapped(output))
    if call.file and isinstance(display, dict):  # after an edit, `display` names the file that changed
        call = call._replace(file=str(display.get("filePath") or call.file))
        if call.tool == WHOLE_FILE_WRITE:
            return call._replace(old_text=str(display.get("originalContent") or ""))
    return call


def is_in_background(output: object) -> bool:
    """Return True if a command's output says that the command is still running in the background."""
    return _unwrapped(output).startswith(_IN_BACKGROUND)


def _with_command_outcome(call: ToolCall, text: str) -> ToolCall:
    """Return a command's call with its output or error, read from the `text` that the model gets.

    Gemini CLI reports a success for any exit code. The real outcome is in the trailer: the lines that it adds
    after the output, such as `Exit Code: 1`.
    """
    if text.startswith(_TIMED_OUT):
        return call._replace(error=text)
    trailer = re.search(_TRAILER, text)
    # There is no trailer if the command is in the background or was interrupted, or its output was summarised.
    if trailer is None:
        return call._replace(is_outcome_known=False)
    output = text[: trailer.start()].removeprefix("Output: ").removesuffix("(empty)")
    if trailer["exit_code"]:
        return call._replace(error=shell.exit_error(trailer["exit_code"], output).rstrip())
    if trailer["signal"]:
        return call._replace(error=f"Signal {trailer['signal']}\n{output}".rstrip())
    return call._replace(output=output)


def _unwrapped(output: object) -> str:
    """Return a command's result without the tags around it, and without what hooks have added after them."""
    text, _, _ = str(output).partition("\n</untrusted_context>")
    return re.sub(r"\A<untrusted_context[^>]*>\n", "", text)
