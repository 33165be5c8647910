"""What the hook's fast path needs to know about Copilot's most frequent payloads."""

from tacitlint.agents import shell
from tacitlint.agents.agent import PayloadKeys, QuickAction

KEYS = PayloadKeys(
    event="hook_event_name",
    tool="tool_name",
    tool_input="tool_input",
    session_id="session_id",
    subagent_id="agent_id",
    cwd="cwd",
    call_id="tool_use_id",
    background_task="with shellId: ",
    file="path|filePath",  # the CLI's key, then VS Code's
    content="file_text|content",
    old_text="old_str|oldString",
    new_text="new_str|newString",
    command="command",
    patch="input",
    parent_session_id="parent_agent_id",
)

_FILE_TOOLS: dict[str, QuickAction] = {
    # The CLI's
    "Write": "write",
    "Edit": "replace",
    "Read": "read",
    # VS Code's
    "create_file": "write",
    "replace_string_in_file": "replace",
    "apply_patch": "patch",
    "read_file": "read",
}
# The frequent tools that concern no gate.
HARMLESS_TOOLS = (
    # The CLI's
    *("Grep", "Glob", "WebFetch", "TodoWrite", "read_bash", "read_agent", "report_intent", "skill", "sql"),
    # VS Code's
    *("grep_search", "file_search", "semantic_search", "list_dir", "get_errors", "manage_todo_list"),
)

ACTIONS: dict[tuple[str, str], QuickAction] = {
    **{("PreToolUse", tool): action for tool, action in _FILE_TOOLS.items()},
    **{("PreToolUse", tool): "ignore" for tool in HARMLESS_TOOLS},
    **{("PostToolUse", tool): "after tool" for tool in (*_FILE_TOOLS, *HARMLESS_TOOLS)},
}
if not shell.is_powershell():  # the fast path cannot read PowerShell
    ACTIONS["PreToolUse", "Bash"] = "command"
    ACTIONS["PreToolUse", "run_in_terminal"] = "command"
    ACTIONS["PostToolUse", "Bash"] = "after command"
