"""Our hooks and MCP server in Copilot's settings files."""

from tacitlint.agents.copilot.folders import HOOKS_FILE
from tacitlint.core.errors import UserError
from tacitlint.install import json_file
from tacitlint.install.hook_command import NOTICE, HookCommand
from tacitlint.install.hook_file import Hook, HookFile
from tacitlint.install.json_text import JsonObject
from tacitlint.install.mcp_server import McpFile

_ARGUMENTS = "--agent copilot --answer"
COMMAND = HookCommand(_ARGUMENTS)
_COMMAND_AT_START = HookCommand(
    _ARGUMENTS, reply_if_missing={"systemMessage": NOTICE, "additionalContext": f"Tell the user: {NOTICE}"}
)


def _hook(event: str, command: HookCommand = COMMAND) -> Hook:
    entry = {"type": "command", "bash": command.for_sh(), "powershell": command.for_powershell()}
    return Hook(event, entry | {"timeoutSec": 60})


# Copilot also runs the hooks in Claude Code's settings. We use Claude Code's names for the events, so that both
# hooks get the same payload and the second can be dropped as a repeat.
# There are no matchers, since an unknown tool may be an edit.
HOOKS = HookFile(
    HOOKS_FILE,
    title="Copilot's hooks",
    hooks=[
        _hook("SessionStart", _COMMAND_AT_START),
        _hook("UserPromptSubmit"),
        _hook("PreToolUse"),
        _hook("PostToolUse"),
        _hook("PostToolUseFailure"),
        _hook("Stop"),
        _hook("SessionEnd"),
    ],
    has_groups=False,
    required_keys={"version": 1},
)
GITHUB_MCP = McpFile(".github/mcp.json")
ROOT_MCP = McpFile(".mcp.json")  # Claude Code loads it too. If it exists, the CLI skips GITHUB_MCP


def read_or_empty(path: str) -> JsonObject:
    """Return the settings in a file, or {} if the file is missing or invalid."""
    try:
        return json_file.read(path).value
    except UserError:
        return {}
