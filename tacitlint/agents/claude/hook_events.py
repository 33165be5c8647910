"""The events of Claude Code for which tacitlint installs a hook."""

from typing import NamedTuple

EDIT_TOOLS = ("Write", "Edit", "NotebookEdit")
SHELL_TOOLS = ("Bash", "PowerShell", "Monitor")


class HookEvent(NamedTuple):
    name: str
    tools: tuple[str, ...] = ()  # the tools whose calls run the hook; empty for every tool
    role: str = "--answer"  # or "--observe", for a hook that the agent does not wait for
    warns_if_missing: bool = False  # whether the hook tells the user if tacitlint is not installed


BEFORE_EDIT = HookEvent("PreToolUse", EDIT_TOOLS, warns_if_missing=True)
HOOK_EVENTS = [
    HookEvent("SessionStart", warns_if_missing=True),
    HookEvent("UserPromptSubmit"),
    BEFORE_EDIT,
    HookEvent("PreToolUse", (*SHELL_TOOLS, "Read")),
    HookEvent("PreToolUse", ("Bash",), role="--observe"),
    HookEvent("PostToolUse", ("Bash",)),
    HookEvent("PostToolUse", role="--observe"),
    HookEvent("PostToolUseFailure", role="--observe"),
    HookEvent("Stop"),
    HookEvent("SessionEnd"),
]
