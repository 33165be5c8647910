"""Translate Copilot CLI's native names into Claude Code's.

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
# A native payload does not name its event. The event is that of the first key here which the payload has.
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
    """Return a payload with Claude Code's names. Raise KeyError if it is in neither format."""
    if "hook_event_name" in payload:  # it already has Claude Code's names
        return payload
    if "sessionId" not in payload:  # every native payload has this key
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
    """Return a tool's input. Older versions send it as JSON text. Other text, such as a patch, is left as is."""
    if isinstance(arguments, str):
        with suppress(ValueError):
            return json.loads(arguments)
    return arguments
