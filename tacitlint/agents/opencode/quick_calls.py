"""What the hook's fast path needs to know about OpenCode's most frequent payloads."""

from tacitlint.agents.agent import PayloadKeys, QuickAction

KEYS = PayloadKeys(
    event="event",
    tool="tool",
    tool_input="args",
    session_id="sessionID",
    subagent_id="subagentID",
    cwd="cwd",
    call_id="callID",
    background_task="",
    file="filePath",
    content="content",
    old_text="oldString",
    new_text="newString",
    command="command",
    command_folder="workdir",
    patch="patchText",
)
ACTIONS: dict[tuple[str, str], QuickAction] = {
    ("tool.execute.before", "write"): "write",
    ("tool.execute.before", "edit"): "replace",
    ("tool.execute.before", "apply_patch"): "patch",
    ("tool.execute.before", "read"): "read",
    ("tool.execute.before", "bash"): "command",
    ("tool.execute.after", "bash"): "after command",
    **{("tool.execute.after", tool): "after tool" for tool in ("write", "edit", "apply_patch", "read")},
}
