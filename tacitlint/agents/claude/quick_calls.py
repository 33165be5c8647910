"""What the hook's fast path needs to know about Claude Code's most frequent payloads."""

from tacitlint.agents.agent import PayloadKeys, QuickAction

KEYS = PayloadKeys(
    event="hook_event_name",
    tool="tool_name",
    tool_input="tool_input",
    session_id="session_id",
    subagent_id="agent_id",
    cwd="cwd",
    call_id="tool_use_id",
    background_task="backgroundTaskId",
    file="file_path",
    content="content",
    old_text="old_string",
    new_text="new_string",
    command="command",
)
ACTIONS: dict[tuple[str, str], QuickAction] = {
    ("PreToolUse", "Write"): "write",
    ("PreToolUse", "Edit"): "replace",
    ("PreToolUse", "Read"): "read",
    ("PreToolUse", "Bash"): "command",
    ("PreToolUse", "Monitor"): "command",
    ("PostToolUse", "Bash"): "after command",
}
