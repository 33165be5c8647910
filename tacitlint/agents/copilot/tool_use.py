"""One use of a tool, by Copilot CLI or by VS Code.

A `ToolUse` holds the tool's name and input as the client gave them. Its `as_...` methods convert it to a
`ToolCall`, which has the same fields for every agent.
"""

import os
from typing import Any, NamedTuple

from tacitlint.agents import events, patch, shell
from tacitlint.agents.copilot.quick_calls import HARMLESS_TOOLS
from tacitlint.agents.unknown_tools import looks_like_edit
from tacitlint.learn.observing.tool_call import WHOLE_FILE_WRITE, ToolCall

_TOOLS_THAT_RUN_CODE = ("run_task", "create_and_run_task", "run_notebook_cell", "run_vscode_command")


class ToolUse(NamedTuple):
    tool: str
    input: Any  # an object, or the text of a patch
    cwd: str
    session_id: str
    id: str = ""  # the CLI gives its hooks none

    def absolute(self, path: str) -> str:
        return os.path.join(self.cwd, os.path.expanduser(path))

    def text(self, key: str) -> str:
        """Return a field of the input. Raise LookupError or TypeError if it is missing or is not text."""
        value = self.input[key]
        if not isinstance(value, str):
            raise TypeError(f"`{key}` is not text")
        return value

    def as_call(self) -> ToolCall:
        """Return a call with only its id, session and tool filled in."""
        return ToolCall(self.id, self.session_id, self.tool)

    def as_command(self) -> ToolCall:
        """Return the call of a shell tool, with its command and description."""
        command = shell.clean_line(self.text("command"))
        description = self.input.get("description") or self.input.get("explanation") or ""
        return self.as_call()._replace(command=command, description=str(description))

    def as_patch(self, text: str) -> ToolCall:
        """Return the call that applies the patch `text`. A call holds one file, so only the first is kept.

        If the patch is malformed or empty, the call has no file, and holds the text as `other_input`.
        """
        try:
            part = patch.parse(text)[0]
        except (patch.MalformedPatch, IndexError):
            return self.as_call()._replace(other_input=text)
        call = self.as_call()._replace(file=self.absolute(part.path))
        if part.action == "add":
            return call._replace(tool=WHOLE_FILE_WRITE, new_text="\n".join(part.added_lines))
        return call._replace(old_text=part.old_text(), new_text=part.new_text())


def before_command(use: ToolUse) -> events.BeforeCommand:
    call = use.as_command()
    return events.BeforeCommand(call.command or "", call, shell.is_powershell())


def before_patch(use: ToolUse, text: str, rewrite: patch.Rewrite) -> events.BeforeEdit | events.UnknownEdit:
    """Return the event before a patch. `rewrite` applies one file's part of the patch, by the client's rules."""
    try:
        parts = patch.parse(text)
    except patch.MalformedPatch:  # the client may forgive more than the parser does
        return events.UnknownEdit("apply_patch")
    return events.BeforeEdit([patch.file_edit(part, rewrite, use.absolute) for part in parts])


def before_other_tool(use: ToolUse) -> events.UnknownEdit | None:
    """Return the event before a tool that has no reader here, or None if the tool should change no file."""
    if use.tool in HARMLESS_TOOLS:
        return None
    if looks_like_edit(use.tool, use.input):
        return events.UnknownEdit(use.tool)
    # The CLI names an MCP tool `server-tool`, and VS Code starts the name with `mcp_`.
    is_mcp_tool = "-" in use.tool or use.tool.startswith("mcp_")
    if is_mcp_tool or use.tool in _TOOLS_THAT_RUN_CODE:
        return events.UnknownEdit(use.tool, is_likely=False)
    return None
