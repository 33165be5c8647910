"""Translate the CLI's native names into Claude Code's.

The CLI sends Claude Code's names only to a hook that is registered under one of Claude Code's events.
"""

import json
from contextlib import suppress

from tacitlint.agents.agent import Payload

TOOLS = {
    "bash": "Bash",
    "powershell": "Bash",
    "view": "Read",
    "create": "Write",
    "edit": "Edit",
    "str_replace_editor": "Edit",
    "apply_patch": "Edit",
}
_KEYS = {
    "sessionId": "session_id",
    "transcriptPath": "transcript_path",
}
# A payload does not name its event. The first of these keys that it has tells which it is.
_EVENT_BY_KEY = {
    "toolResult": "PostToolUse",
    "error": "PostToolUseFailure",
    "toolName": "PreToolUse",
    "agentName": "Subagent",
    "stopReason": "Stop",
    "prompt": "UserPromptSubmit",
    "source": "SessionStart",
    "reason": "SessionEnd",
}


def translate(payload: Payload) -> Payload:
    """Return a payload with Claude Code's names. Raise LookupError if it is under neither naming."""
    if "hook_event_name" in payload:
        return payload
    if "sessionId" not in payload:
        raise KeyError("hook_event_name")
    translated = {_KEYS.get(key, key): value for key, value in payload.items()}
    translated["hook_event_name"] = next((name for key, name in _EVENT_BY_KEY.items() if key in payload), "")
    if tool := payload.get("toolName"):
        translated["tool_name"] = TOOLS.get(tool, tool)
        translated["tool_input"] = _parse_arguments(payload.get("toolArgs"))
    if result := payload.get("toolResult"):
        translated["tool_result"] = {"text_result_for_llm": result.get("textResultForLlm")}
    return translated


def _parse_arguments(arguments: object) -> object:
    """Return a tool's input. Older versions send an object as JSON text, while a patch is plain text."""
    if isinstance(arguments, str):
        with suppress(ValueError):
            return json.loads(arguments)
    return arguments
