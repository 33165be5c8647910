"""What the hook's fast path needs to know about Codex's most frequent payloads."""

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
    background_task="",  # a command that is still running has no event until it has ended
    file="",
    content="",
    old_text="",
    new_text="",
    command="command",
    patch="command",
)
# Frequent tools that neither change files nor run commands.
HARMLESS_TOOLS = ("update_plan",)
ACTIONS: dict[tuple[str, str], QuickAction] = {
    ("PreToolUse", "apply_patch"): "patch",
    ("PostToolUse", "apply_patch"): "after tool",
    **{("PreToolUse", tool): "ignore" for tool in HARMLESS_TOOLS},
    **{("PostToolUse", tool): "after tool" for tool in HARMLESS_TOOLS},
}
if not shell.is_powershell():  # the fast path cannot read PowerShell
    ACTIONS["PreToolUse", "Bash"] = "command"
    ACTIONS["PostToolUse", "Bash"] = "after command"
