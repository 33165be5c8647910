"""What the hook's fast path needs to know about Cursor's most frequent payloads."""

from tacitlint.agents import shell
from tacitlint.agents.agent import PayloadKeys, QuickAction

KEYS = PayloadKeys(
    event="hook_event_name",
    tool="tool_name",
    tool_input="tool_input",
    session_id="conversation_id",
    subagent_id="",
    cwd="cwd",
    call_id="tool_use_id",
    background_task="",
    file="file_path",
    content="content",
    old_text="",  # every edit comes as the whole new file
    new_text="",
    command="command",
    command_folder="cwd",
    workspaces="workspace_roots",
)
ACTIONS: dict[tuple[str, str], QuickAction] = {
    ("preToolUse", "Write"): "write",
    ("preToolUse", "Read"): "read",
    ("preToolUse", "Grep"): "ignore",
    ("postToolUse", "Write"): "after tool",
    ("postToolUse", "Read"): "after tool",
    ("postToolUse", "Grep"): "after tool",
}
if not shell.is_powershell():  # the fast path cannot read PowerShell
    ACTIONS["preToolUse", "Shell"] = "command"
