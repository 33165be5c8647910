"""Our hooks and MCP server in Gemini CLI's settings file."""

from tacitlint.agents.gemini import switches
from tacitlint.agents.gemini.folders import SETTINGS_FILE
from tacitlint.install.hook_command import NOTICE, HookCommand
from tacitlint.install.hook_file import Hook, HookFile
from tacitlint.install.mcp_server import McpFile

_EVENTS = ("SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent", "SessionEnd")
_EVENTS_THAT_WARN_IF_MISSING = ("SessionStart", "AfterAgent")
_TIMEOUT_MILLISECONDS = 60_000


def hook_command(event: str) -> str:
    """Return the shell command of our hook for an event."""
    reply_if_missing = {"systemMessage": NOTICE} if event in _EVENTS_THAT_WARN_IF_MISSING else None
    # Hooks run in the project's root, so `.` names it. A variable would be unsafe, because Gemini CLI pastes
    # the variable's value into the command's text.
    return HookCommand("--agent gemini --answer", reply_if_missing).for_sh_or_powershell(root=".")


def _hook(event: str) -> Hook:
    """Return our hook for an event. It has no matcher, since a tool that we do not know may be an edit."""
    entry = {"name": switches.HOOK_NAME, "type": "command", "command": hook_command(event)}
    return Hook(event, entry | {"timeout": _TIMEOUT_MILLISECONDS})


HOOKS = HookFile(
    SETTINGS_FILE, "Gemini CLI's hooks", [_hook(event) for event in _EVENTS], allows_comments=True
)
MCP_SERVER = McpFile(SETTINGS_FILE)
