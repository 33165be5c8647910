"""Our hooks and MCP server in Cursor's settings files."""

from tacitlint.agents.cursor import folders
from tacitlint.install import mcp_server
from tacitlint.install.hook_command import NOTICE, HookCommand
from tacitlint.install.hook_file import Hook, HookFile
from tacitlint.install.json_text import JsonObject

_TIMEOUT_SECONDS = 60
_OBSERVED_TOOLS = "Shell|Write"
_OTHER_TOOLS = "Read|Grep|Delete|MCP:.*"

ANSWER = HookCommand("--agent cursor --answer")
_ANSWER_AT_START = ANSWER._replace(reply_if_missing={"additional_context": f"Tell the user that {NOTICE}"})
# Cursor waits for every hook, so a second process for observing would gain nothing.
_ANSWER_AND_OBSERVE = HookCommand("--agent cursor")


def _hook(event: str, command: HookCommand, **options: object) -> Hook:
    # The command must be a single call: Cursor uses the same text on every system, and puts it in a pipeline
    # or before a here-document.
    entry: JsonObject = {"command": command.as_one_call(), "timeout": _TIMEOUT_SECONDS}
    return Hook(event, entry | options)


HOOKS = HookFile(
    folders.HOOKS_FILE,
    "Cursor's hooks",
    [
        _hook("sessionStart", _ANSWER_AT_START),
        _hook("beforeSubmitPrompt", ANSWER),
        _hook("preToolUse", ANSWER),  # for every tool, so that a new one that edits is noticed
        _hook("postToolUse", _ANSWER_AND_OBSERVE, matcher=_OBSERVED_TOOLS),
        _hook("postToolUse", ANSWER, matcher=_OTHER_TOOLS),
        _hook("postToolUseFailure", _ANSWER_AND_OBSERVE, matcher=_OBSERVED_TOOLS),
        # Cursor's default limit is five for a whole conversation. The Stop gate refuses only once a turn.
        _hook("stop", ANSWER, loop_limit=None),
        _hook("sessionEnd", ANSWER),
    ],
    has_groups=False,
    required_keys={"version": 1},
    allows_comments=True,
)
# The server is started through git. Cursor may start it outside the project, so `git -C` moves there first.
MCP_SERVER = mcp_server.McpFile(
    folders.MCP_FILE,
    entry=mcp_server.ENTRY | {"args": ["-C", "${workspaceFolder}", *mcp_server.ENTRY["args"]]},
)
