"""What the hook's fast path needs to know about Gemini CLI's most frequent payloads."""

from tacitlint.agents import shell
from tacitlint.agents.agent import PayloadKeys, QuickAction

KEYS = PayloadKeys(
    event="hook_event_name",
    tool="tool_name",
    tool_input="tool_input",
    session_id="session_id",
    subagent_id="",
    cwd="cwd",
    call_id="",
    background_task="background",
    file="file_path",
    content="content",
    old_text="old_string",
    new_text="new_string",
    command="command",
    command_folder="dir_path",
)
_FILE_TOOLS: dict[str, QuickAction] = {"write_file": "write", "replace": "replace", "read_file": "read"}
# The frequent tools that concern no gate.
HARMLESS_TOOLS = ("glob", "grep_search", "list_directory", "read_many_files", "update_topic", "write_todos")
ACTIONS: dict[tuple[str, str], QuickAction] = {
    **{("BeforeTool", tool): action for tool, action in _FILE_TOOLS.items()},
    **{("BeforeTool", tool): "ignore" for tool in HARMLESS_TOOLS},
    **{("AfterTool", tool): "after tool" for tool in (*_FILE_TOOLS, *HARMLESS_TOOLS)},
}
if not shell.is_powershell():  # the fast path cannot read PowerShell
    ACTIONS["BeforeTool", "run_shell_command"] = "command"
    ACTIONS["AfterTool", "run_shell_command"] = "after command"
